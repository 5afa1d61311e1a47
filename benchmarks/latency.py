"""Input to paint, and first paint, beside the stock page: python -m benchmarks.latency [ADDRESS …].

Times run from the browser's own stamp on a real drag or click to the end of the frame
that shows the answer. A page with a 3-D picture is set against the stock page in 3-D.
"""

import sys
from itertools import cycle
from statistics import median

from benchmarks.stock import serving_stock
from latent_lab.course import COURSE
from tests.support.browser import chromium, open_tab, settle
from tests.support.server import serving

ROUNDS = 8
WATCH = """
window.picture = () => document.querySelector('[data-painted]')?.dataset.painted
    ?? document.querySelector('.gtitle')?.textContent;
window.nextPaint = (before) => new Promise((resolve) => {
    const check = () => picture() === before
        ? requestAnimationFrame(check) : setTimeout(() => resolve(performance.now()));
    requestAnimationFrame(check);
});
window.firstPaint = nextPaint(undefined);
for (const kind of ['pointermove', 'pointerup']) addEventListener(kind, (event) => {
    window.answered = nextPaint(picture()).then((time) => time - event.timeStamp);
}, true);
"""


def opened(browser, url):
    """A page in a browser with an empty cache, and the milliseconds to its first picture."""
    page = open_tab(browser, [], guarded=False)
    page.add_init_script(WATCH)
    page.goto(url)
    return page, page.evaluate("firstPaint")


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
    page, first = opened(browser, url)
    page.wait_for_timeout(300)
    box = page.locator(".stSlider input").evaluate(
        "input => input.closest('.stSlider').getBoundingClientRect().toJSON()"
    )
    y = page.locator(".stSlider input").bounding_box()["y"] + 2

    def click(turn):
        page.wait_for_timeout(300)  # until it has collected its garbage
        page.mouse.click(box["x"] + box["width"] * (0.3 + 0.05 * turn), y)

    answer = response(page, click)
    page.context.close()
    return first, answer


def controls(page):
    """Each slider, and the first and last handles."""
    sliders = page.locator("[data-stage] input[type=range]").all()
    yield from ((f"slider {each.get_attribute('data-control')}", each) for each in sliders)
    handles = page.locator("[data-handle]")
    for each in handles.all()[:1] + handles.all()[1:][-1:]:
        yield f"handle {each.get_attribute('data-handle')}", each


def swept(page, slider):
    """From end to end with the button held, so that most stops are met for the first time."""
    box, last = slider.bounding_box(), int(slider.get_attribute("max"))
    stops = sorted({round(last * i / ROUNDS) for i in range(ROUNDS + 1)})
    there_and_back = cycle(stops + stops[-2:0:-1])

    def move(turn):
        along = 8 + (box["width"] - 16) * next(there_and_back) / last  # the thumb is 16 px wide
        page.mouse.move(box["x"] + along, box["y"] + box["height"] / 2)

    start = slider.input_value()
    move(0)
    page.mouse.down()
    settle(page)
    time = response(page, move)
    page.mouse.up()
    slider.fill(start)
    settle(page)
    return time


def dragged(page, handle):
    """To and fro, towards the middle of its panel, with the button held."""
    box, panel = handle.bounding_box(), handle.locator("..").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    dx = 60 if x < panel["x"] + panel["width"] / 2 else -60
    dy = 45 if y < panel["y"] + panel["height"] / 3 else -45
    page.mouse.move(x, y)
    page.mouse.down()
    time = response(page, lambda turn: page.mouse.move(*((x, y) if turn % 2 else (x + dx, y + dy))))
    page.mouse.up()
    settle(page)
    return time


def compare(browser, url, stock_url):
    page, first = opened(browser, url)
    settle(page)
    page.wait_for_timeout(300)
    is_3d = page.locator(".Space").count()
    times = [(label, (dragged if "handle" in label else swept)(page, control))
             for label, control in controls(page)]  # fmt: skip
    page.context.close()
    # The peer runs beside each page, because a machine's speed drifts over minutes.
    peer_first, peer = stock(browser, stock_url + "/?view=3d" * is_3d)
    print(
        f"/{url.split('/', 3)[3]:<25}first paint {first:5.0f} ms, {first / peer_first:.2f} of the "
        f"stock page's ({3 if is_3d else 2}-D: {peer_first:.0f} ms, slider {peer:.0f} ms)"
    )
    for label, time in times:
        print(f"    {label:<27}{time:5.0f} ms {peer / time:5.1f}x sooner", flush=True)


def main():
    lessons = [entry.address for entry in COURSE if not entry.address.startswith("your-")]
    addresses = sys.argv[1:] or [*lessons, "ppca-subspace?view=3d", "fa-em?view=3d"]
    with chromium() as browser, serving_stock() as peer, serving() as server:
        for view in ("2d", "3d"):  # both servers finish warming up
            stock(browser, f"{peer.url}/?view={view}")
        for address in addresses:
            compare(browser, f"{server.url}/{address}", peer.url)


if __name__ == "__main__":
    main()
