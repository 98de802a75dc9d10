"""Halide as a peer. The process that times the tables never imports it."""
