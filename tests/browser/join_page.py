"""The worker's page, for serve-join.test, whose server and relay the environment names."""

import json
import os
import signal
from urllib.request import ProxyHandler, build_opener

from browser import PHONE, PROXY_HOST, Browser, eventually

# By this name the page is no secure context, as on a LAN.
LINK = os.environ["wired"].replace("127.0.0.1", PROXY_HOST)
MARKUP = "<img src=x> Zoë"
GUESSES = [
    ("(iPhone; CPU iPhone OS 17_0 like Mac OS X) Mobile/15E148", 5, 390, "iOS phone"),
    ("(Macintosh; Intel Mac OS X 10_15_7) Safari/605.1.15", 5, 1024, "iPadOS tablet"),
    ("(Macintosh; Intel Mac OS X 10_15_7) Safari/605.1.15", 0, 1512, "macOS laptop"),
    ("(Linux; Android 10; K) Chrome/120.0.0.0 Safari/537.36", 5, 800, "Android tablet"),
    ("(Windows NT 10.0; Win64; x64) Firefox/130.0", 10, 2560, "Windows desktop"),
    ("(X11; CrOS x86_64 14541.0.0)", 0, 1366, "ChromeOS laptop"),
]


def worker():
    """The server's view of the only worker that it has ever had."""
    with build_opener(ProxyHandler({})).open(os.environ["panel"] + "stats.json") as answer:
        (only,) = json.load(answer)["workers"]
    return only


def expect(**wanted):
    eventually(lambda: wanted.items() <= worker().items(), lambda: f"{wanted} in {worker()}")


def expect_progress():
    before = worker()["evaluations"]
    eventually(lambda: worker()["evaluations"] > before, "more evaluations")


def reload_with(page, script):
    added = page.devtools("Page.addScriptToEvaluateOnNewDocument", source=script)
    page.driver.refresh()
    page.devtools("Page.removeScriptToEvaluateOnNewDocument", **added)


def works(page):
    page.wait_for_text("#status", "Working")
    assert not page.run("return isSecureContext")
    expect(name="Android phone", device="phone", system="Android", particles=1)
    page.wait_for_text("#improvements", "^[1-9]")
    widest = (
        "cost.textContent = bound.textContent = '-999,999,999,999,999';"
        "return document.documentElement.scrollWidth"
    )
    assert page.run(widest) <= PHONE.width


def guesses(page):
    for *signs, wanted in GUESSES:
        script = "return (await import('./join-guess.js')).guessDevice(...arguments)"
        assert "{system} {device}".format(**page.run(script, *signs)) == wanted, signs


def pauses(page):
    page.click("#pause")
    expect(paused=True)
    page.wait_for_text("#status", "Paused")
    page.wait_for_text("#improvements", f"^{worker()['improvements']}$")
    done = worker()["evaluations"]
    eventually(lambda: worker()["rate"] == 0, "a pulse without work")
    assert worker()["evaluations"] == done
    page.press(" ")
    expect(paused=False)
    expect_progress()


def is_corrected(page):
    page.find("#name").send_keys(MARKUP + "\n")
    expect(name=MARKUP)
    page.find("#device").send_keys("L")
    particles = min(2, page.run("return navigator.hardwareConcurrency"))
    expect(device="laptop", particles=particles)
    page.wait_for_text("#particles", f"^{particles}$")
    assert page.text("#known-as") == MARKUP


def comes_back(page):
    with page.showing("#status", "Reconnecting"):
        os.kill(int(os.environ["wire"]), signal.SIGUSR1)
    page.wait_for_text("#status", "Working")
    expect_progress()


def says_when_it_cannot_run(page):
    reload_with(page, "delete window.WebAssembly")
    page.wait_for_text("#trouble", "cannot work for the swarm: it has no WebAssembly")
    assert page.text("#status") == "Cannot run" and not page.text("#pause")
    expect(connected=False)


def needs_no_timers_when_hidden(page):
    reload_with(page, "setTimeout = setInterval = requestAnimationFrame = () => 0")
    page.wait_for_text("#status", "Working")
    expect(name=MARKUP, device="laptop", connected=True)
    page.run("document.onvisibilitychange = () => { window.wasHidden ||= document.hidden }")
    page.driver.switch_to.new_window("tab")
    expect_progress()
    expect_progress()
    page.driver.switch_to.window(page.handle)
    assert page.run("return window.wasHidden")


def finishes(page):
    os.kill(int(os.environ["server"]), signal.SIGTERM)
    page.wait_for_text("#status", "Finished")
    assert page.text("#particles") == "0"


with Browser() as browser:
    phone = browser.open(LINK, PHONE)
    works(phone)
    guesses(phone)
    pauses(phone)
    is_corrected(phone)
    comes_back(phone)
    says_when_it_cannot_run(phone)
    needs_no_timers_when_hidden(phone)
    finishes(phone)
