"""A translation for each generation of Zep's API. None holds a rule or any SQL."""
