"""`memock proxy`."""

from memock.commands.proxy.command import proxy

__all__ = ["proxy"]
