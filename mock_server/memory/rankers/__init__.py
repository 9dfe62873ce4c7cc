"""The built-in rankers: by words, and by meaning too. docs/explanation/search.md describes them."""
