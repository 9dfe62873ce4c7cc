"""Checks of what no schema can express. A vendor's plan says which operations they apply to."""
