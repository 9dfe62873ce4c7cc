"""memock's own routes, under /_memock."""
