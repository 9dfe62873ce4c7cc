"""Sockets, framing and delivery. No other package knows cheroot."""
