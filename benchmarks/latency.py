"""Input to paint, and first paint, beside the stock page: python -m benchmarks.latency [ADDRESS …].

Times run from the browser's own stamp on a real key press, drag or click to the end of the frame
that shows the answer. A page with a 3-D picture is set against the stock page in 3-D.
"""

import sys
from statistics import median

from benchmarks.stock import serving_stock
from latent_lab.course import COURSE
from tests.support.browser import chromium, open_tab, settle
from tests.support.server import serving

ROUNDS = 12
WATCH = """
window.picture = () => document.querySelector('[data-painted]')?.dataset.painted
    ?? document.querySelector('.gtitle')?.textContent;
window.nextPaint = (before) => new Promise((resolve) => {
    const check = () => picture() === before
        ? requestAnimationFrame(check) : setTimeout(() => resolve(performance.now()));
    requestAnimationFrame(check);
});
window.firstPaint = nextPaint(undefined);
for (const kind of ['keydown', 'pointermove', 'pointerup']) addEventListener(kind, (event) => {
    window.answered = nextPaint(picture()).then((time) => time - event.timeStamp);
}, true);
"""


def opened(browser, url):
    """A page in a browser with an empty cache, and the milliseconds to its first picture."""
    page = open_tab(browser, [], guarded=False)
    page.add_init_script(WATCH)
    page.goto(url)
    return page, page.evaluate("firstPaint")


def first_paint(browser, url):
    """The median of three visits. The last page stays open."""
    times = []
    for visit in range(3):
        page, milliseconds = opened(browser, url)
        times.append(milliseconds)
        if visit < 2:
            page.context.close()
    page.wait_for_timeout(500)
    return page, median(times)


def response(page, act):
    times = []
    for turn in range(ROUNDS):
        act(turn)
        times.append(
            page.evaluate("Promise.race([answered, new Promise(r => setTimeout(r, 4000))])")
        )
        page.wait_for_timeout(120)
    return median(each for each in times if each)


def stock(browser, url):
    page, first = first_paint(browser, url)
    box = page.locator(".stSlider input").evaluate(
        "input => input.closest('.stSlider').getBoundingClientRect().toJSON()"
    )
    y = page.locator(".stSlider input").bounding_box()["y"] + 2

    def click(turn):
        page.wait_for_timeout(400)
        page.mouse.click(box["x"] + box["width"] * (0.3 + 0.05 * turn), y)

    answer = response(page, click)
    page.context.close()
    return first, answer


def controls(page):
    """Each slider, and the first few handles."""
    sliders = page.locator("[data-stage] input[type=range]").all()
    yield from ((f"slider {each.get_attribute('data-control')}", each) for each in sliders)
    handles = page.locator("[data-handle]")
    for each in handles.all()[:1] + handles.all()[1:][-2:]:
        yield f"handle {each.get_attribute('data-handle')}", each


def stepped(page, slider):
    """One stop away and back again, so that every press changes something."""
    slider.focus()
    at_end = slider.evaluate("input => input.value === input.max")
    keys = ["ArrowRight", "ArrowLeft"][:: -1 if at_end else 1]
    return response(page, lambda turn: page.keyboard.press(keys[turn % 2]))


def dragged(page, handle):
    """To and fro, towards the middle of its panel, with the button held."""
    box, panel = handle.bounding_box(), handle.locator("..").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    dx = 60 if x < panel["x"] + panel["width"] / 2 else -60
    dy = 45 if y < panel["y"] + panel["height"] / 2 else -45
    page.mouse.move(x, y)
    page.mouse.down()
    time = response(page, lambda turn: page.mouse.move(*((x, y) if turn % 2 else (x + dx, y + dy))))
    page.mouse.up()
    settle(page)
    return time


def ours(browser, url, name, peers):
    page, first = first_paint(browser, url)
    settle(page)
    view = "3-D" if page.locator(".Space").count() else "2-D"
    peer_first, peer_answer = peers[view]
    print(f"{name:<26}{view}  first paint {first:5.0f} ms, {first / peer_first:.2f} of stock")
    for label, control in controls(page):
        time = (dragged if label.startswith("handle") else stepped)(page, control)
        print(f"    {label:<27}{time:5.0f} ms {peer_answer / time:5.1f}x sooner", flush=True)
    page.context.close()


def main():
    lessons = [entry.address for entry in COURSE if not entry.address.startswith("your-")]
    addresses = sys.argv[1:] or [*lessons, "ppca-subspace?view=3d", "fa-em?view=3d"]
    with chromium() as browser:
        with serving_stock() as server:
            peers = {
                "2-D": stock(browser, server.url),
                "3-D": stock(browser, f"{server.url}/?view=3d"),
            }
        for view, (first, answer) in peers.items():
            print(f"stock page, {view}: first paint {first:.0f} ms, slider {answer:.0f} ms")
        with serving() as server:
            for address in addresses:
                ours(browser, f"{server.url}/{address}", address or "start", peers)


if __name__ == "__main__":
    main()
