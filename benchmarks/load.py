"""A class on one server, over loopback: python -m benchmarks.load [--minutes 10] [SCENE …]."""

import argparse
import asyncio
import time
from collections import defaultdict
from contextlib import suppress
from urllib.parse import urlsplit

import numpy as np
import psutil

from benchmarks.stock import serving_stock
from benchmarks.student import StockStudent, Student
from latent_lab.course import COURSE
from tests.support.browser import chromium, open_tab, settle
from tests.support.server import serving

LESSONS = [entry.address for entry in COURSE if not entry.address.startswith("your-")]
PAUSE = 3  # seconds between a student's actions
CHANCE_OF_MOVING_ON = 0.05  # a new page about once a minute


def report(title, seconds, errors=(), more=""):
    p50, p95, worst = 1000 * np.percentile(seconds, [50, 95, 100])
    print(
        f"{title:<46}median {p50:5.0f} ms   p95 {p95:5.0f} ms   worst {worst:5.0f} ms   "
        f"{len(errors)} errors in {len(seconds)}  {more}",
        *sorted(set(map(repr, errors))),
        flush=True,
    )
    return p95


async def together(count, visit):
    """Run `visit(rng)` for each of `count` students, and return what went wrong."""
    visits = (visit(np.random.default_rng(seed)) for seed in range(count))
    return [error for error in await asyncio.gather(*visits, return_exceptions=True) if error]


async def lesson(kind, port, count, seconds):
    """Students arrive over 20 s, each on a page of their own, and then act at random moments."""
    times, end = defaultdict(list), time.monotonic() + 20 + seconds

    async def visit(rng):
        await asyncio.sleep(rng.uniform(0, 20))
        async with kind(port) as student:
            await student.open(address := rng.choice(LESSONS))
            due = time.monotonic()
            while (due := due + rng.uniform(0.5, 1.5) * PAUSE) < end:
                await asyncio.sleep(due - time.monotonic())
                began = time.monotonic()
                if rng.random() < CHANCE_OF_MOVING_ON:
                    await student.open(address := rng.choice(LESSONS))
                else:
                    await student.act(rng)
                if began > end - seconds:
                    times[address].append(time.monotonic() - began)

    errors = await together(count, visit)
    slowest = sorted(times, key=lambda address: -np.mean(times[address]))[:5] if count > 20 else ()
    for address in slowest:
        report(f"  {address}", times[address])
    return [each for page in times.values() for each in page], errors


async def class_at_work(server, minutes):
    with serving_stock() as stock:
        async with StockStudent(stock.port) as first:
            await first.open()  # plotly's first import is not safe from two threads
        peer = report("stock page, 20 students", *await lesson(StockStudent, stock.port, 20, 40))
    process, megabytes = psutil.Process(server.pid), []
    work = asyncio.create_task(lesson(Student, server.port, 200, 60 * minutes))
    while not work.done():
        await asyncio.wait([work], timeout=6 * minutes + 2)
        megabytes.append(sum(p.memory_info().rss for p in [process, *process.children()]) // 10**6)
    ours = report("200 students, each acting every 3 s", *work.result())
    print(f"  p95 is {peer / ours:.1f}x below the stock page's; MB by tenths: {megabytes}")


def files_of(server, address):
    """What a browser with an empty cache fetches before the page is painted."""
    paths = []
    with chromium() as browser:
        page = open_tab(browser, [])
        page.on("request", lambda request: paths.append(urlsplit(request.url).path))
        page.goto(f"{server.url}/{address}")
        settle(page)
    return [path for path in paths if path.startswith("/")]


async def fetch(port, paths):
    reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=2**22)
    total = 0
    for path in paths:
        writer.write(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\n\r\n".encode())
        head = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
        size = int(head.partition("content-length:")[2].split()[0])
        total += len(await reader.readexactly(size))
    writer.close()
    return total


async def one_link(server, minutes):
    link, times, sizes = "fa-em?seed=7&step=4", [], []
    paths = await asyncio.to_thread(files_of, server, link)

    async def visit(rng):
        await asyncio.sleep(rng.uniform(0, 10))
        began = time.monotonic()
        sizes.append(await fetch(server.port, paths))
        async with Student(server.port) as student:
            await student.open(link)
            times.append(time.monotonic() - began)

    errors = await together(200, visit)
    size = f"({len(paths)} files, {sizes[0] / 1e6:.1f} MB each)"
    report("200 students open one link within 10 s", times, errors, size)


async def dragging(server, minutes):
    """As in the browser, one request is in flight and the hand's latest place goes next."""
    times, lags = [], []

    async def visit(rng):
        async with Student(server.port) as student:
            await student.open("pca-best-line")
            goal, start, along = rng.uniform(-2, 3, 2).round(2), time.monotonic(), 0
            while along < 1:
                along = min(1, ((began := time.monotonic()) - start) / 10)
                await student.ask(p1=",".join(map(str, along * goal)))
                times.append(time.monotonic() - began)
                await asyncio.sleep(began + 1 / 60 - time.monotonic())
            lags.append(time.monotonic() - start - 10)
            (drawn,) = (each["at"] for each in student.handles() if each["control"] == "p1")
            assert np.allclose(student.numbers(drawn), goal, atol=1e-3), "it ended elsewhere"

    errors = await together(50, visit)
    report("50 students drag at once", times, errors, f"(in place {max(lags):.2f} s after release)")


def upload_and_fit(server, finished):
    """One student with a real browser: 100,000×50 numbers and their PCA, over and over."""
    rng = np.random.default_rng(0)
    x = rng.standard_normal((100_000, 4)) @ rng.standard_normal((4, 50))
    rows = (",".join(f"{v:.5f}" for v in row) for row in x + rng.standard_normal(x.shape))
    text = "\n".join([",".join(f"v{j}" for j in range(50)), *rows]).encode()
    with chromium() as browser:
        for _ in range(20):
            page = open_tab(browser, [])
            page.goto(f"{server.url}/your-table")
            settle(page)
            file = {"name": "large.csv", "mimeType": "text/csv", "buffer": text}
            page.locator("input[type=file]").set_input_files(file)
            page.get_by_text("100,000").first.wait_for()
            settle(page)
            page.context.close()
            if finished():
                return


async def beside_an_upload(server, minutes):
    work = asyncio.create_task(lesson(Student, server.port, 100, 40))
    await asyncio.to_thread(upload_and_fit, server, work.done)
    report("100 students while one uploads 100,000×50", *await work)


SCENES = {"class": class_at_work, "link": one_link, "drag": dragging, "upload": beside_an_upload}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", help=", ".join(SCENES))
    parser.add_argument("--minutes", type=float, default=1)
    options = parser.parse_args()
    with serving() as server, suppress(KeyboardInterrupt):
        for name in options.scenes or SCENES:
            asyncio.run(SCENES[name](server, min(options.minutes, 30)))


if __name__ == "__main__":
    main()
