"""Light-curve products and plain tables."""
