"""What the tests of the panel share."""

import contextlib
import http.server
import threading

from browser import eventually

# As markup it would make an element with the class "injected", which none of the panel's has.
HOSTILE = "<img class=injected src=x>&amp;\"'"


class Files(http.server.SimpleHTTPRequestHandler):
    """Serves the current folder, with CORS unless the query is ?private."""

    def end_headers(self):
        self.server.requests.append(self.headers)
        if not self.path.endswith("?private"):
            self.send_header("Access-Control-Allow-Origin", self.headers["Origin"])
            self.send_header("Access-Control-Allow-Credentials", "true")
        super().end_headers()

    def copyfile(self, *ends):
        with contextlib.suppress(ConnectionError):  # the panel gives up on a file that is too large
            super().copyfile(*ends)

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def file_server():
    """Yields its address, and a list that gets the headers of each request."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Files) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/", server.requests
        finally:
            server.shutdown()


def number(text):
    return float(text.replace(",", ""))


def devices(panel):
    """The cells of each row of the table, by the device's name."""
    rows = panel.run(
        "return [...document.querySelectorAll('#device-rows tr')]"
        ".map((row) => [...row.querySelectorAll('.name, td')].map((cell) => cell.textContent))"
    )
    columns = ["details", "particles", "rate", "solutions", "best"]
    return {name: dict(zip(columns, cells, strict=True)) for name, *cells in rows}


def wait_for_devices(panel, condition):
    eventually(lambda: condition(devices(panel)), lambda: f"as awaited: {devices(panel)}")


def wait_until_free(panel):
    """An upload's error comes before the news that another may be sent."""
    eventually(lambda: panel.find("#load").get_attribute("aria-disabled") == "false", "Load is on")


def is_sound(page):
    """No name became markup, or made the page wider than its window."""
    return page.run(
        "const { scrollWidth, clientWidth } = document.documentElement;"
        "return !document.querySelector('.injected') && scrollWidth <= clientWidth"
    )
