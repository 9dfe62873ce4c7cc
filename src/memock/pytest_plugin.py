"""The plugin that pytest finds. It is loaded in every run, so these modules stay light."""

pytest_plugins = [
    "memock.testing.fixture",
    "memock.testing.guard",
    "memock.testing.record",
    "memock.testing.suite_fixture",
]
