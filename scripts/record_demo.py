"""Record docs/demo.gif from the running app: python -m scripts.record_demo."""

import io
from pathlib import Path

import numpy as np
from PIL import Image

from tests.support.browser import chromium, open_tab, settle
from tests.support.server import serving

SIZE = (960, 540)


def dragging(page, handle, radius):
    """Take a handle once round a small loop."""
    box = page.locator(f"[data-handle={handle}]").first.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    for turn in np.linspace(0, 2 * np.pi, 18):
        page.mouse.move(x + radius * np.sin(turn), y + radius * (np.cos(turn) - 1))
        yield 90
    page.mouse.up()


def scrubbing(page, control, stops, milliseconds):
    for stop in stops:
        page.locator(f"input[data-control={control}]").fill(str(stop))
        yield milliseconds


SCENES = {
    "pca-best-line": lambda page: scrubbing(page, "angle", range(0, 112, 7), 110),
    "fa-em": lambda page: scrubbing(page, "step", range(10), 450),
    "cocktail-party": lambda page: dragging(page, "m3", 30),
    "ica-gaussian": lambda page: scrubbing(page, "morph", range(11), 250),
}


def main():
    frames, durations = [], []
    with serving() as server, chromium() as browser:
        page = open_tab(browser, [])
        for address, scene in SCENES.items():
            page.goto(f"{server.url}/{address}?present=1")
            settle(page)
            for milliseconds in scene(page):
                settle(page)
                shot = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
                frames.append(shot.resize(SIZE, Image.Resampling.LANCZOS).quantize(128))
                durations.append(milliseconds)
            durations[-1] = 1200
    target = Path(__file__).parents[1] / "docs/demo.gif"
    frames[0].save(target, save_all=True, append_images=frames[1:], duration=durations, loop=0)


if __name__ == "__main__":
    main()
