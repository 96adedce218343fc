"""A page's window: its size, and pictures of it."""

from base64 import b64decode
from collections.abc import Callable

from playwright.sync_api import Page

DESKTOP_WIDTH, PHONE_WIDTH, HEIGHT = 1280, 375, 800
_PICTURE = {"format": "jpeg", "quality": 75, "optimizeForSpeed": True}
_CORNER = {"x": 0, "y": 0, "width": 8, "height": 8, "scale": 1}


class Window:
    """Unless it is `watched`, only a corner is drawn between pictures. The page cannot tell, and takes a fifth less."""

    def __init__(self, page: Page, *, watched: bool) -> None:
        self.width = DESKTOP_WIDTH
        self._page, self._devtools = page, page.context.new_cdp_session(page)
        # Only the headless shell calls itself so, and a whole browser would shrink its real window.
        self._is_cropped = not watched and self._devtools.send("Browser.getVersion")["product"].startswith("Headless")
        if self._is_cropped:
            self.resize(self.width)

    def on_opening_another(self, note: Callable[[object], None]) -> None:
        """Playwright tells of a new window only once it has loaded, which may be during the next step."""
        self._devtools.on("Page.windowOpen", note)
        self._devtools.send("Page.enable")

    def resize(self, width: int) -> None:
        self.width = width
        if self._is_cropped:
            screen = {"width": width, "height": HEIGHT, "screenWidth": width, "screenHeight": HEIGHT}
            plain = {"deviceScaleFactor": 1, "mobile": False, "viewport": _CORNER}
            self._devtools.send("Emulation.setDeviceMetricsOverride", screen | plain)
        else:
            self._page.set_viewport_size({"width": width, "height": HEIGHT})

    def picture(self) -> bytes:
        options: dict[str, object] = dict(_PICTURE)
        if self._is_cropped:
            seen = self._devtools.send("Page.getLayoutMetrics")["cssVisualViewport"]
            size = {"width": self.width, "height": HEIGHT, "scale": 1}
            options["clip"] = {"x": seen["pageX"], "y": seen["pageY"], **size}
        return b64decode(self._devtools.send("Page.captureScreenshot", options)["data"])
