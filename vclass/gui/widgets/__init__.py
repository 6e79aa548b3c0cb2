"""Building blocks that know neither the project nor a science."""
