"""The page at /_memock/. Its own routes only read; it changes things through the control API."""
