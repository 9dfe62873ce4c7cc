"""A workspace's state, and its two forms on disk: the snapshot and the data folder."""
