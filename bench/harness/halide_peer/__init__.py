"""Halide as a peer. Only algorithms.py and compiler.py import it, in a process of their own."""
