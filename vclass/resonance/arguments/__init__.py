"""Resonant arguments, and how they and their planets are written."""
