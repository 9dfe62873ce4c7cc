"""The mock: a Flask app whose routes and validation come from the contracts."""

__all__: list[str] = []
