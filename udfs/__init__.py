"""numba kernels over integer arrays. They know nothing of DuckDB."""
