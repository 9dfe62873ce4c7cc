"""The system's Chromium, which can reach nothing but loopback."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright


@contextmanager
def launch_chromium(path, local_names=()):
    """The names in `local_names` lead to 127.0.0.1, and no other resolves."""
    rules = "".join(f"MAP {name} 127.0.0.1, " for name in local_names)
    flags = [
        "--disable-background-networking",
        f"--host-resolver-rules={rules}MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        # Each of these starts a process that no test needs.
        "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=flags)
