"""visitor.py LINK: works for a server in Chromium, until the server ends."""

import signal
import sys
import time

from browser import Browser

signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that Chromium is closed
with Browser() as browser:
    page = browser.open(sys.argv[1])
    while (status := page.text("#status")) not in ("Finished", "Cannot run"):
        time.sleep(1)  # rarely, since looking takes time from the particle
    assert status == "Finished", page.text("#trouble")
