"""What the user can ask of the archives."""
