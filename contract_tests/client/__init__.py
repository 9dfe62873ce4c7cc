"""The one way to a deployment: what may be sent, how fast, and what the run has made."""
