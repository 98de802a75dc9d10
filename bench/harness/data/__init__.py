"""What `bench/run data` runs: queries, learning and linear algebra, on data in memory."""
