"""A folder for each vendor. Nothing imports one: app.py finds them by their contracts."""
