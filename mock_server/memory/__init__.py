"""What memory vendors share: text becomes statements, and a query becomes a ranking."""
