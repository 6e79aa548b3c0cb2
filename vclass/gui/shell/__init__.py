"""The application, its window and menus. It creates the panels and connects them."""
