"""Compare labels with the true ones."""
