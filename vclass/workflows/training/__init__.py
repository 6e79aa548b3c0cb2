"""Generating sets and training networks."""
