"""The window. It shows state and calls workflows; only this package imports Qt."""
