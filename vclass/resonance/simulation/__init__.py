"""Synthetic angles and plots."""
