"""The checks that any API can have. A vendor's plan says where they apply."""
