"""Dialogs that serve every science."""
