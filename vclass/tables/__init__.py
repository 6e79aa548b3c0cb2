"""Generic tables, in and out."""
