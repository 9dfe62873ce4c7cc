"""What is checked of Emergence beyond the shape of its replies."""
