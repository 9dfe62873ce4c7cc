"""The built-in extractor: fixed rules. docs/explanation/recall.md describes them."""
