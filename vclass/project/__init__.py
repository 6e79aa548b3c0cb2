"""The SQLite store: the only SQL in vclass."""
