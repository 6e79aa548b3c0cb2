"""Running, scoring and keeping models."""
