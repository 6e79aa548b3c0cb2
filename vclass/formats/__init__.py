"""Files in and tables out: one module per format, and one registry."""
