"""`bench/run cluster`: heat in a cube, on the ranks of MPI."""
