"""With keys alone, and at an address like a proxy's: bad URLs, n.csv, a run, and the server's end.

It leaves flows.csv, the join link that was shown in link.txt, and its code in qr.png.
"""

import os
import signal
import socket
from pathlib import Path

from browser import PROXY_HOST, Browser, eventually
from panel import HOSTILE, file_server, is_sound, wait_until_free
from selenium.webdriver import Keys


def tab_to(panel, name):
    """Every stop on the way must show that it has the focus."""
    for _ in range(40):
        focused, outline = panel.run(
            "const element = document.activeElement;"
            "return [element.id || element.localName, getComputedStyle(element).outlineStyle]"
        )
        assert focused == "body" or outline != "none", focused
        if focused == name:
            return
        panel.press(Keys.TAB)
    raise AssertionError(f"Tab never reaches {name}")


def replace(panel, text):
    wait_until_free(panel)
    panel.driver.switch_to.active_element.send_keys(Keys.CONTROL, "a", Keys.NULL, text, Keys.ENTER)


def try_bad_urls(panel, site):
    Path("page.csv").write_text("<!DOCTYPE html><title>Sign in</title>")
    Path("bad.csv").write_text(f"from,to,fixed,cost\na,b,1,{HOSTILE[:26]}\n")
    with open("huge.csv", "w") as huge:
        huge.truncate(65 << 20)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for url, complaint in [
            ("n.csv", "must begin with https://"),
            (f"{site}n.csv?private", r"private: this browser could not fetch it.*CORS"),
            (f"{site}absent.csv", "answers 404"),
            (f"http://127.0.0.1:{deaf.getsockname()[1]}/x", "/x: this browser could not fetch"),
            (site.replace("//", "//me:secret@"), r"^[\d.:]+: passwords are not sent"),
            (f"{site}page.csv", "is a web page"),
            (f"{site}huge.csv", "over 64 MiB"),
            (f"{site}bad.csv", "bad.csv.*2.*<img class=injected"),
        ]:
            replace(panel, url)
            panel.wait_for_text("#load-error", complaint)
    assert is_sound(panel)
    panel.wait_for_text("#status", "No problem yet")


def load(panel):
    tab_to(panel, "from-file")
    panel.press(Keys.RIGHT)
    tab_to(panel, "network-url")
    with file_server() as (site, _):
        try_bad_urls(panel, site)
        replace(panel, f"{site}nameless")
        panel.wait_for_text("#load-error", "nameless")
        tab_to(panel, "summary")
        panel.press(Keys.ENTER)
        tab_to(panel, "format")
        wait_until_free(panel)
        panel.press("Math", Keys.TAB, Keys.ENTER)
        panel.wait_for_text("#problem-name", "^nameless.mod$")
        tab_to(panel, "network-url")
        panel.press(f"{site}n.csv")
        tab_to(panel, "scenarios-url")
        replace(panel, f"{site}z.csv")
        panel.wait_for_text("#problem-size", "2 scenarios")
    assert not panel.text("#load-error")


def set_particles(panel):
    tab_to(panel, "tablet")
    replace(panel, "-1")
    panel.wait_for_text("#particles-error", "tablet: give a whole number")
    tab_to(panel, "phone")
    replace(panel, "3")
    tab_to(panel, "tablet")
    replace(panel, "7")
    assert not panel.text("#particles-error")
    panel.driver.refresh()
    counts = "return [tablet.value, phone.value]"
    eventually(lambda: panel.run(counts) == ["7", "3"], "the counts that were typed")


def run(browser, panel):
    tab_to(panel, "start")
    panel.wait_for_text("#drawing .x", "\n1 s$")
    panel.press(Keys.SPACE)
    panel.wait_for_text("#status", "Running")
    panel.press(Keys.TAB, Keys.ENTER)
    panel.wait_for_text("#status", "Stopped")
    tab_to(panel, "plot")
    panel.press(Keys.HOME)
    panel.wait_for_text("#tip", "First routing")
    tab_to(panel, "flows")
    panel.press(Keys.ENTER)
    browser.downloaded("flows.csv")


with Browser() as browser:
    panel = browser.open(os.environ["panel"].replace("127.0.0.1", PROXY_HOST), dark=True)
    panel.wait_for_text("#status", "No problem yet")
    load(panel)
    set_particles(panel)
    run(browser, panel)

    tab_to(panel, "copy")
    with panel.showing("#copy", "Copied"):
        panel.press(Keys.ENTER)
    panel.screenshot("qr.png")
    Path("link.txt").write_text(panel.find("#link").get_property("value") + "\n")

    os.kill(int(os.environ["server"]), signal.SIGTERM)
    panel.wait_for_text("#status", "Ended")
