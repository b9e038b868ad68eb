"""Headless Chromium for the tests and benchmarks of bpso-serve's pages.

with Browser() as browser:
    page = browser.open(link, PHONE, dark=True)
    page.click("#pause")
    page.wait_for_text("#status", "Paused")
"""

import contextlib
import os
import re
import shutil
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

# A name that is not loopback's, as a proxy's would be. It leads to 127.0.0.1; no other resolves.
PROXY_HOST = "swarm.test"

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-background-timer-throttling",
    "--disable-renderer-backgrounding",
    f"--host-resolver-rules=MAP {PROXY_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@dataclass(frozen=True)
class Device:
    width: int
    height: int
    mobile: bool = False
    agent: str = ""


LAPTOP = Device(1366, 800)
PHONE = Device(
    390,
    844,
    mobile=True,
    agent="Mozilla/5.0 (Linux; Android 14; Pixel 8) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/120.0.0.0 Mobile Safari/537.36",
)


def eventually(probe, what, seconds=60):
    """The first true value of probe(). `what` is a text, or makes one, for when none comes."""
    deadline = time.monotonic() + seconds
    while not (value := probe()):
        if time.monotonic() > deadline:
            raise AssertionError(f"never: {what() if callable(what) else what}")
        time.sleep(0.05)
    return value


class Browser:
    """Leaving it fails if a page logged an error, other than that of a request that failed."""

    def __init__(self, downloads="."):
        self.downloads = Path(downloads).resolve()
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        homes = dict.fromkeys(["TMPDIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"], self.folder.name)
        service = Service(shutil.which("chromedriver"), env=os.environ | homes)
        self.driver = webdriver.Chrome(service=service, options=options)
        self.current = None
        self.driver.execute_cdp_cmd(
            "Browser.setDownloadBehavior",
            {"behavior": "allow", "downloadPath": str(self.downloads)},
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            faults = [
                entry["message"]
                for entry in self.driver.get_log("browser")
                if entry["source"] != "network" and "by CORS policy" not in entry["message"]
            ]
        finally:
            self.driver.quit()
            self.folder.cleanup()
        assert not faults, faults

    def open(self, url, device=LAPTOP, dark=False, script=None):
        """A page in a window of its own, so that all count as visible. A script runs first."""
        if self.current:
            self.driver.switch_to.new_window("window")
        page = self.current = Page(self, self.driver.current_window_handle)
        page.emulate(device, dark)
        if script:
            page.devtools("Page.addScriptToEvaluateOnNewDocument", source=script)
        self.driver.get(url)
        return page

    def downloaded(self, name):
        """The path of a download, once it is whole."""
        path = self.downloads / name
        eventually(lambda: path.exists() and path.stat().st_size, f"a download of {name}")
        return path


class Page:
    """Elements are named by CSS selectors."""

    def __init__(self, browser, handle):
        self.browser = browser
        self.handle = handle

    @property
    def driver(self):
        if self.browser.current is not self:
            self.browser.driver.switch_to.window(self.handle)
            self.browser.current = self
        return self.browser.driver

    def devtools(self, command, **parameters):
        return self.driver.execute_cdp_cmd(command, parameters)

    def emulate(self, device, dark=False):
        self.devtools(
            "Emulation.setDeviceMetricsOverride",
            width=device.width,
            height=device.height,
            mobile=device.mobile,
            deviceScaleFactor=2 if device.mobile else 1,
        )
        self.devtools("Emulation.setTouchEmulationEnabled", enabled=device.mobile)
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.devtools("Emulation.setEmulatedMedia", features=[scheme])
        if device.agent:
            self.devtools("Emulation.setUserAgentOverride", userAgent=device.agent)

    def run(self, script, *arguments):
        """The result of the body of a JavaScript function, which may await."""
        return self.driver.execute_script(f"return (async () => {{ {script} }})()", *arguments)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def click(self, selector):
        element = self.find(selector)
        self.run("arguments[0].scrollIntoView({ block: 'center' })", element)  # clear of the header
        element.click()

    def press(self, *keys):
        """Types at whatever has the focus."""
        webdriver.ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def texts(self, selector):
        """The text of each match that is displayed."""
        return self.run(
            "return [...document.querySelectorAll(arguments[0])]"
            ".filter((e) => e.checkVisibility()).map((e) => e.textContent.trim())",
            selector,
        )

    def text(self, selector):
        return "\n".join(self.texts(selector))

    def wait_for_text(self, selector, pattern):
        return eventually(
            lambda: re.search(pattern, self.text(selector)),
            lambda: f"{selector} matches {pattern!r}; it is {self.text(selector)!r}",
        )

    @contextlib.contextmanager
    def showing(self, selector, text):
        """What is done within must make the element show that text, however briefly."""
        self.run(
            "const element = document.querySelector(arguments[0]), texts = (window.shown = []);"
            "new MutationObserver(() => texts.push(element.textContent))"
            ".observe(element, { childList: true })",
            selector,
        )
        yield
        eventually(lambda: text in self.run("return shown"), f"{selector} shows {text!r}")

    def screenshot(self, path):
        self.driver.save_screenshot(str(path))

    def close(self):
        self.driver.close()
        self.browser.driver.switch_to.window(self.browser.driver.window_handles[0])
