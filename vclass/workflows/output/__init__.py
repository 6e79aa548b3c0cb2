"""Tables, figures and reports out of a project."""
