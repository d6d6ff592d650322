"""Opening a page in the user's browser."""

import sys
import threading
import webbrowser

_IN_THE_TERMINAL = ("www-browser", "links", "elinks", "lynx", "w3m")


def find() -> webbrowser.BaseBrowser | None:
    """One that has a window, if there is a person at the terminal."""
    try:
        browser = webbrowser.get() if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty() else None
    except webbrowser.Error:
        return None
    return None if browser is None or getattr(browser, "basename", "") in _IN_THE_TERMINAL else browser


def show(browser: webbrowser.BaseBrowser, url: str) -> None:
    """Some do not return until their window is closed."""
    threading.Thread(target=browser.open, args=(url,), daemon=True).start()
