"""What is checked of Zep beyond the shape of its replies."""
