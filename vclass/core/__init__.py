"""Values and services that every part shares."""
