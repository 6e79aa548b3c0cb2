"""Importing, queueing, auditing and merging labels."""
