"""The contracts and their loader. The mock and the suites both read them from here."""

__all__: list[str] = []
