"""Reads "scrap the car" and "make it Friday", and finds the earlier fact that each is about."""
