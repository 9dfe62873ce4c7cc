"""The suites that hold a deployment, real or mock, against the contracts."""

__all__: list[str] = []
