"""All that a vendor may import."""
