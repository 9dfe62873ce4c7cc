"""The little that the rules and the rankers know of English. Its words are in words.toml."""
