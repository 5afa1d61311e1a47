"""Start-up, and the Python behind every control of every page: python -m benchmarks.controls.

Each control is pushed to its ends with empty caches, as by the first visitor to touch it.
"""

import time
from statistics import median
from urllib.request import ProxyHandler, build_opener

from threadpoolctl import threadpool_limits

from benchmarks.stock import serving_stock
from latent_lab.course import COURSE, load_script
from latent_lab.stage import wire
from latent_lab.stage.answer import answer
from tests.support.extremes import extremes
from tests.support.server import serving


def seconds_to_start(server):
    began = time.perf_counter()
    with server as running:
        build_opener(ProxyHandler({})).open(f"{running.url}/_stcore/health").close()
        return time.perf_counter() - began


def milliseconds(draw, state):
    began = time.process_time()
    wire.encode(answer(draw, state).message(), lambda sound: "")
    return 1000 * (time.process_time() - began)


def main():
    ours, peer = seconds_to_start(serving()), seconds_to_start(serving_stock())
    print(f"Start-up: {ours:.1f} s; the stock page's server {peer:.1f} s")
    print(f"{'page':<24}{'opening':>9}{'again':>9}{'controls':>10}{'slowest':>9}  (ms)")
    scripts = {entry.address: load_script(entry) for entry in COURSE}
    threadpool_limits(1)
    for address, script in scripts.items():
        if draw := getattr(script, "draw", None):
            opening, again = milliseconds(draw, {}), milliseconds(draw, {})
            shown = answer(draw, {})
            states = [*extremes(shown.controls, shown.scene), {"seed": "1"}]
            times = [milliseconds(draw, state) for state in states]
            slowest = ", ".join(states[times.index(max(times))])[:30]
            print(
                f"/{address:<23}{opening:9.1f}{again:9.1f}{median(times):10.1f}{max(times):9.1f}"
                f"  {slowest}"
            )


if __name__ == "__main__":
    main()
