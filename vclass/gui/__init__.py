"""The window. It shows a session's state and calls its methods; only this package imports Qt.

Imports point down this list: shell, panels, dialogs, views, photometry and resonance, science_views, widgets.
"""
