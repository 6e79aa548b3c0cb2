"""Thumbnails and print figures of light curves."""
