"""Loads that are cancelled or cut off, and a relay that falls silent under both pages."""

import contextlib
import os
import signal
import socket
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from browser import PHONE, Browser, eventually
from panel import devices, wait_for_devices, wait_until_free

WIRE = int(os.environ["wire"])
JOIN = os.environ["wired"]
PANEL = urljoin(JOIN, urlsplit(os.environ["panel"]).path)

# The connection ends at the next upload, which gets through or not, and no answer is heard.
HANG_UP = """
    const [delivers] = arguments, { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (data) {
        if (typeof data === "string") return send.call(this, data);
        WebSocket.prototype.send = send;
        this.onmessage = null;
        if (delivers) send.call(this, data);
        this.close();
    };
"""

NOTE_RETURN = """
    WebSocket = class extends WebSocket {
        constructor(url) {
            super(url);
            this.addEventListener("message", () => (window.isBack = true));
        }
    };
"""


def upload(panel, name):
    panel.find("#network-file").send_keys(str(Path(name).resolve()))
    wait_until_free(panel)
    panel.click("#load")


def cancel_a_fetch(panel):
    panel.click("#from-url")
    with socket.create_server(("127.0.0.1", 0)) as mute:
        mute.settimeout(60)
        panel.find("#network-url").send_keys(f"http://127.0.0.1:{mute.getsockname()[1]}/n.csv\n")
        with mute.accept()[0]:
            assert (panel.text("#load-hint"), panel.text("#clear")) == ("Fetching…", "Cancel")
            panel.click("#clear")
            wait_until_free(panel)
    assert not panel.text("#load-error")
    panel.click("#from-file")


def cancel_a_load(panel):
    """The server goes on reading while the panel is away."""
    upload(panel, "endless.mod")
    panel.wait_for_text("#status", "Loading")
    panel.run(NOTE_RETURN)
    os.kill(WIRE, signal.SIGUSR1)
    eventually(lambda: panel.run("return window.isBack"), "a new connection")
    panel.wait_for_text("#clear", "Cancel")
    assert not panel.text("#load-error")
    panel.click("#clear")
    panel.wait_for_text("#load-error", "the loading was stopped")


def cut_uploads_off(panel):
    panel.run(HANG_UP, False)
    upload(panel, "n.csv")
    panel.wait_for_text("#load-error", "Load the problem again")
    panel.run(HANG_UP, True)
    panel.click("#load")
    panel.wait_for_text("#problem-name", "n.csv")
    assert not panel.text("#load-error") and not panel.text("#clear")


@contextlib.contextmanager
def silence():
    os.kill(WIRE, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(WIRE, signal.SIGCONT)


def give_up(page):
    """First on its connection, and then on an attempt at another that is never answered."""
    for _ in range(2):
        eventually(lambda: page.run("return ringAlarms()"), "a wait for the server")
        page.wait_for_text("#status", "Reconnecting")


def start_in_silence(panel):
    """An idle server owes nothing until it gets an order."""
    with silence():
        assert not panel.run("return ringAlarms()")
        panel.click("#start")
        give_up(panel)
    panel.wait_for_text("#status", "Ready|Running")
    panel.click("#start")
    panel.wait_for_text("#status", "Running")


def run_in_silence(panel, phone):
    phone.wait_for_text("#improvements", "^[1-9]")
    with silence():
        give_up(panel)
        give_up(phone)
        assert phone.text("#particles") == "0"
    phone.wait_for_text("#status", "Working")
    panel.wait_for_text("#status", "^Running$")
    assert list(devices(panel)) == ["Android phone"]
    panel.click("#stop")
    panel.wait_for_text("#status", "Stopped")
    wait_for_devices(
        panel,
        lambda rows: (
            rows["Android phone"]["solutions"]
            == panel.texts("#legend .hint")[0]
            == phone.text("#improvements")
        ),
    )


with Browser() as browser:
    alarms = Path(__file__).with_name("alarms.js").read_text()
    panel = browser.open(PANEL, script=alarms)
    wait_until_free(panel)
    cancel_a_fetch(panel)
    cancel_a_load(panel)
    cut_uploads_off(panel)
    start_in_silence(panel)
    run_in_silence(panel, browser.open(JOIN, PHONE, script=alarms))
