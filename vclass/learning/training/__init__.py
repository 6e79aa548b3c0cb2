"""Fitting and exporting networks. Only the worker process imports TensorFlow."""
