"""The nodes and edges of a graph: finding, filtering, changing and deleting them."""
