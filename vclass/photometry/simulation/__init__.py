"""Synthetic light curves."""
