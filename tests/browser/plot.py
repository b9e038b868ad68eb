"""The panel is told of crowds and of awkward costs, and what it draws is read back."""

import os
import re
from itertools import pairwise
from pathlib import Path

from browser import LAPTOP, PHONE, Browser
from panel import HOSTILE, is_sound
from selenium.webdriver import Keys

TYPES = ["desktop", "laptop", "tablet", "phone"]
SUFFIXES = {"K": "e3", "M": "e6", "B": "e9", "T": "e12", ",": ""}

GEOMETRY = """
    const all = (selector) => [...document.querySelectorAll(selector)];
    const ticks = (selector) => all(selector).map((label) => {
        const { left, right } = label.getBoundingClientRect();
        return { text: label.textContent, x: +label.getAttribute("x"), left, right };
    });
    return {
        rows: all("#drawing .grid").map((line) => line.getBBox().y),
        costs: ticks("#drawing .y"),
        times: ticks("#drawing .x"),
        marks: all("#drawing .mark").map((mark) => mark.getBBox())
            .map(({ x, y, width, height }) => [x + width / 2, y + height / 2]),
    };
"""


def device(n):
    return {
        "id": n,
        "name": f"{n} {HOSTILE * 3}",
        "device": TYPES[n % 4],
        "system": HOSTILE,
        "cores": 2,
        "particles": 1,
        "paused": False,
        "connected": True,
        "rate": 100,
        "best": None,
        "improvements": 0,
    }


def tell(panel, costs, bound, finders=None, crowd=1):
    """Of a new problem, with ten solutions a second. Returns the state."""
    problem = panel.run("return (window.problem = (window.problem ?? 0) + 1)")
    workers = [device(n) for n in range(crowd)]
    items = [
        {"seconds": at / 10, "cost": cost, "bound": bound, "worker": n}
        | {key: workers[n][key] for key in ("name", "device")}
        for at, (cost, n) in enumerate(zip(costs, finders or [0] * len(costs), strict=True))
    ]
    state = {
        "type": "state",
        "state": "running",
        "problem": {"id": problem, "name": HOSTILE * 9, "nodes": 2, "arcs": 1, "scenarios": 1},
        "seconds": len(costs) / 10,
        "cost": costs[-1],
        "bound": bound,
        "gap": None,
        "evaluations": 0,
        "particles": dict.fromkeys(TYPES, 1),
        "join": os.environ["join"],
        "workers": workers,
    }
    solutions = {"type": "solutions", "problem": problem, "from": 0, "items": items}
    panel.run("await server.tell(...arguments)", state, solutions)
    return state


def read_axes(panel):
    """The cost of each mark as a reader would take it from the axis, and that of one pixel."""
    drawn = panel.run(GEOMETRY)
    labels = [tick["text"] for tick in drawn["costs"]]
    values = [float(label.translate(str.maketrans(SUFFIXES))) for label in labels]
    assert len(values) >= 2 and values == sorted(set(values)), labels
    times = drawn["times"]
    assert len(times) >= 2 and all(a["right"] < b["left"] for a, b in pairwise(times)), times
    assert min(tick["left"] for tick in drawn["costs"]) >= 0, drawn["costs"]
    rows = drawn["rows"]
    pixel = (values[-1] - values[0]) / (rows[0] - rows[-1])
    return [values[0] + (rows[0] - y) * pixel for _, y in drawn["marks"]], pixel


def check_axes(panel):
    for costs, bound, off_scale in [
        ([9e8, 130, 120, 110, 105, 101], 100, 1),
        ([9e8, 130, 120, 110, 105, 101], -1e7, 1),
        ([1e9 + 0.05, 1e9 + 0.03, 1e9], None, 0),
        ([9e6, 7e6, 2e6], 0, 0),
        ([4e20, 3e20, 1e20], 0, 0),
        ([3e-9, 2e-9, 1.5e-9], 1e-9, 0),
        ([5, -2, -40], -50, 0),
        ([0], 0, 0),
    ]:
        tell(panel, costs, bound)
        read, pixel = read_axes(panel)
        shown = costs[off_scale:]
        assert all(abs(a - b) <= 2 * pixel for a, b in zip(read, shown, strict=True)), (read, shown)
        assert len(shown) == 1 or shown[0] - shown[-1] > 50 * pixel, (costs, pixel)
        assert ("1 early solution above" in panel.text("#plot-note")) == bool(off_scale)
        assert is_sound(panel), costs


def check_a_crowd(panel):
    costs = [1e12] + [1e6 + 1e7 / (100 + at) for at in range(1, 5000)]
    finders = [994 + at % 6 if at % 5 == 0 and at > 999 else at % 994 for at in range(5000)]
    tell(panel, costs, 1e6, finders, crowd=1000)
    *leaders, others = panel.texts("#legend .name")
    assert sorted(int(name.split()[0]) for name in leaders) == list(range(994, 1000)), leaders
    assert others == "994 other devices"
    assert sum(int(count.replace(",", "")) for count in panel.texts("#legend .hint")) == 5000
    assert 50 < len(read_axes(panel)[0]) < 1000
    assert panel.text("#crowd") == "1,000 connected · 1,000 particles · 100K evals/s"
    assert len(panel.texts("#device-rows tr")) == 10

    panel.find("#plot").send_keys(Keys.HOME, Keys.PAGE_UP, Keys.LEFT)
    assert panel.text("#tip").startswith(f"1,091,743.119 at 0.90 s9 {HOSTILE}")
    panel.click("#log-time")
    assert panel.texts("#drawing .x") == ["0.1 s", "1 s", "10 s", "100 s"]
    panel.click("#all-costs")
    read, pixel = read_axes(panel)
    assert abs(max(read) - 1e12) <= 2 * pixel
    panel.click("#by-type")
    panel.wait_for_text("#legend .name", "^desktops\nlaptops\ntablets\nphones$")
    panel.click("#more-devices")
    panel.wait_for_text("#more-devices", "fewer")
    assert len(panel.texts("#device-rows tr")) == 1000
    assert is_sound(panel)


def check_links(panel):
    offered = "http://192.0.2.1:8090/join/J/"
    for page, expected in [
        ("http://127.0.0.1:8090/panel/P/", offered),
        ("http://localhost:8090/panel/P/", offered),
        ("http://[::1]:8090/panel/P/", offered),
        ("https://me:pw@swarm.test/a/b/panel/P/?x#y", "https://swarm.test/a/b/join/J/"),
    ]:
        script = "return (await import('./panel-invitation.js')).joinLink(...arguments).href"
        assert panel.run(script, page, offered) == expected


def check_later_news(panel):
    """The bound rises, the finder takes another name, and the run ends; all without a solution."""
    state = tell(panel, [100, 90], 84.5)
    state |= {"bound": 85, "workers": [device(0) | {"name": "new"}]}
    for seconds in 5, 10:
        panel.run("await server.tell(arguments[0])", state | {"seconds": seconds})
    assert panel.texts("#legend .name") == ["new"]
    middle = next(tick["x"] for tick in panel.run(GEOMETRY)["times"] if tick["text"] == "5 s")
    line = panel.find("#drawing .bound-line").get_attribute("d")
    assert re.fullmatch(rf"M[\d ]+V\d+H{middle}V\d+H\d+", line), (line, middle)

    for ending, is_final in ("panel", "false"), ("gap", "true"), ("optimal", "true"):
        panel.run("await server.tell(arguments[0])", state | {"state": "stopped", "ending": ending})
        assert panel.find("#start").get_attribute("aria-disabled") == is_final, ending


with Browser() as browser:
    stand_in = Path(__file__).with_name("stand_in.js").read_text()
    panel = browser.open(os.environ["panel"], PHONE, script=stand_in)
    check_axes(panel)
    panel.emulate(LAPTOP)
    check_links(panel)
    check_later_news(panel)
    check_a_crowd(panel)
