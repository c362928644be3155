"""The miners: each turns a request and its data into pages of rows, by running kernels."""
