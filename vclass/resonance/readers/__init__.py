"""Angles, plots of them, and the output of integrators."""
