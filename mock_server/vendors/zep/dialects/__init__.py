"""Translates each generation of Zep's API to and from the model."""
