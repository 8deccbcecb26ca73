"""What a user does on a page, and small logs to do it with."""

import json
import re

import numpy as np
import vehicles
from bag_samples import BagBuilder


def data_of(page):
    return json.loads(re.search('id="data">(.*?)</script>', page.html, re.DOTALL)[1])


def settle(tab):
    tab.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    tab.evaluate("new Promise((done) => setTimeout(done))")


def scrub(tab, position):
    slide = "(slider, value) => { slider.value = value; slider.dispatchEvent(new Event('input')) }"
    tab.locator("#scrubber").evaluate(slide, position)
    settle(tab)


def drag(tab, start, end):
    """Across the timeline, between two shares of its width."""
    box = tab.locator("#surface").bounding_box()
    tab.mouse.move(box["x"] + 0.5 + start * (box["width"] - 1), box["y"] + 10)
    tab.mouse.down()
    tab.mouse.move(box["x"] + 0.5 + end * (box["width"] - 1), box["y"] + 10)
    tab.mouse.up()


def picture(tab, view):
    settle(tab)
    return tab.locator(f"#{view} canvas").first.evaluate("(canvas) => canvas.toDataURL()")


def fits_a_phone(tab):
    tab.set_viewport_size({"width": 360, "height": 740})
    settle(tab)
    return tab.evaluate("document.documentElement.scrollWidth") <= 360


def listed_spans(tab):
    settle(tab)
    read = "(rows) => rows.map((row) => [row.cells[0].innerText, ...[...row.querySelectorAll('input')].map((own) => +own.value)])"  # noqa: E501
    return [tuple(row) for row in tab.locator("#marks tr").evaluate_all(read)]


def saved(tab, folder):
    with tab.expect_download() as download:
        tab.click("#save")
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def write_bag(folder):
    """Six seconds of an IMU, whose laser starts two seconds late."""
    bag, noise = BagBuilder("ros1"), np.random.default_rng(0).normal(0, 0.05, (600, 6))
    for index, values in enumerate(noise + 9.81 * np.eye(6)[5]):
        bag.imu(index / 100, values)
        if index >= 200 and index % 50 == 0:
            bag.scan(index / 100, np.full(360, 2.0))
    return bag.write(folder)


def write_drive(folder, name, grounds=("tiles", "gravel"), seconds=12, seed=0):
    """Two files, an IMU's and the wheels', of one drive over each ground in turn."""
    drives, paths = [vehicles.drive(ground, seconds, seed) for ground in grounds], []
    for stream, kind in enumerate(("imu", "wheels")):
        parts = [np.column_stack(list(drive[stream].values())) for drive in drives]
        for index, part in enumerate(parts):
            part[:, 0] += index * seconds
        paths.append(folder / f"{kind}_{name}.csv")
        np.savetxt(paths[-1], np.vstack(parts), "%.5f", ",", header=",".join(drives[0][stream]), comments="")
    return paths
