"""Adding and changing the items of a project."""
