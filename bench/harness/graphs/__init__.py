"""`bench/run graphs`: graphs and meshes, against NetworKit and hand-written C."""
