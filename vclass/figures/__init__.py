"""Thumbnails, and print figures with matplotlib."""
