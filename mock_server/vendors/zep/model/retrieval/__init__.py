"""Search, and the context that an agent gets."""
