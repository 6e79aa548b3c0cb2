"""Finding and reading files and tables."""
