"""Two pages work on first.csv, which is uploaded, and then on second.mod, which is fetched.

It leaves first/ and second/, each with the downloads and the cost that the panel showed.
"""

import json
import os
import shutil
from pathlib import Path

from browser import PHONE, Browser
from panel import HOSTILE, devices, file_server, is_sound, number, wait_for_devices

LAPTOP_NAME, PHONE_NAME = HOSTILE, "Android phone"


def download(browser, panel, folder):
    folder.mkdir()
    for link, name in [("#flows", "flows.csv"), ("#stats", "stats.json")]:
        panel.click(link)
        browser.downloaded(name).rename(folder / name)
    (folder / "cost").write_text(f"{number(panel.text('#cost')):.12g}\n")
    return json.loads((folder / "stats.json").read_text())


def gather(browser, panel):
    phone = browser.open(os.environ["join"], PHONE)
    laptop = browser.open(os.environ["join"])
    laptop.wait_for_text("#status", "Waiting")
    laptop.find("#name").send_keys(LAPTOP_NAME + "\t")
    wait_for_devices(panel, lambda rows: {LAPTOP_NAME, PHONE_NAME} <= rows.keys())
    rows = devices(panel)
    assert rows[PHONE_NAME]["details"].startswith("phone · Android"), rows
    assert rows[LAPTOP_NAME]["details"].startswith("laptop · Linux"), rows
    return phone, laptop


def allow(panel, **particles):
    for kind, count in particles.items():
        panel.find(f"#{kind}").send_keys(f"\ue009a\ue000{count}\t")  # after Ctrl-A


def solve_an_upload(browser, panel, phone):
    upload = shutil.copy("first.csv", HOSTILE + ".csv")
    panel.find("#network-file").send_keys(str(Path(upload).resolve()))
    panel.click("#load")
    panel.wait_for_text("#status", "Ready")
    assert panel.text("#problem-name") == upload
    first_cost = number(panel.text("#cost"))

    # In turns, so that each is sure to find something.
    allow(panel, laptop=0)
    panel.click("#start")
    wait_for_devices(panel, lambda rows: rows[PHONE_NAME]["solutions"] != "0")
    allow(panel, phone=0, laptop=1)
    phone.wait_for_text("#particles", "^0$")
    wait_for_devices(panel, lambda rows: rows[LAPTOP_NAME]["solutions"] != "0")
    allow(panel, phone=1)
    wait_for_devices(
        panel, lambda rows: all(rows[name]["rate"] != "0" for name in (LAPTOP_NAME, PHONE_NAME))
    )
    panel.click("#stop")
    panel.wait_for_text("#status", "Stopped")
    phone.wait_for_text("#particles", "^0$")
    return first_cost


def dismiss(panel, pages):
    """After this no late solution can change the results."""
    for page in pages:
        page.driver.get("about:blank")
    wait_for_devices(panel, lambda rows: all(row["particles"] == "left" for row in rows.values()))


def check_statistics(panel, statistics, first_cost):
    solutions = statistics["solutions"]
    costs, times = ([one[key] for one in solutions] for key in ("cost", "seconds"))
    assert costs == sorted(set(costs), reverse=True) and times == sorted(times), solutions
    assert (costs[0], costs[-1]) == (first_cost, number(panel.text("#cost"))), costs
    assert number(panel.text("#bound")) <= costs[-1]
    legend = dict(zip(panel.texts("#legend .name"), panel.texts("#legend .hint"), strict=True))
    for name in LAPTOP_NAME, PHONE_NAME:
        found = sum(one["name"] == name for one in solutions)
        assert found == number(legend[name]) == number(devices(panel)[name]["solutions"]), legend
    assert is_sound(panel)


def solve_from_a_url(panel):
    panel.run("document.cookie = 'private=1; path=/'")  # cookies are for all ports of a host
    with file_server() as (site, requests):
        panel.click("#from-url")
        panel.find("#network-url").send_keys(f"{site}second.mod?version=2\n")
        panel.wait_for_text("#problem-name", "^second.mod$")
    [request] = requests
    assert "Chrome" in request["User-Agent"], request
    assert "Cookie" not in request and "Referer" not in request, request
    assert PHONE_NAME not in panel.text("#legend")
    panel.click("#start")
    panel.wait_for_text("#status", "Proven optimal")


with Browser() as browser:
    panel = browser.open(os.environ["panel"])
    panel.wait_for_text("#status", "No problem yet")
    phone, laptop = gather(browser, panel)
    first_cost = solve_an_upload(browser, panel, phone)
    dismiss(panel, [phone, laptop])
    check_statistics(panel, download(browser, panel, Path("first")), first_cost)
    phone.driver.get(os.environ["join"])
    panel.wait_for_text("#crowd", "1 connected")
    solve_from_a_url(panel)
    download(browser, panel, Path("second"))
