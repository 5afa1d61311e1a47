"""From an upload to its first picture, beside pandas.read_csv and scikit-learn's PCA.

    python -m benchmarks.upload

The real page runs, without a browser: its time covers reading, parallel analysis, the fit, the
widgets and the encoded picture. It leaves out the transfer and the browser's own drawing.
"""

import gc
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from io import BytesIO
from itertools import count
from multiprocessing import get_context

import numpy as np
import pandas as pd
import psutil
from sklearn.decomposition import PCA
from threadpoolctl import threadpool_limits

from benchmarks.timing import print_header, print_row, race
from tests.support.tables import TablePage

COLUMNS = 50
FACTORS = 5
BLOCK = 10_000


def make_csv(n: int) -> bytes:
    rng = np.random.default_rng(0)
    w = rng.standard_normal((FACTORS, COLUMNS))
    file = BytesIO()
    file.write((",".join(f"v{j}" for j in range(COLUMNS)) + "\n").encode())
    for _ in range(n // BLOCK):
        x = rng.standard_normal((BLOCK, FACTORS)) @ w + rng.standard_normal((BLOCK, COLUMNS))
        np.savetxt(file, x, fmt="%.4f", delimiter=",")
    return file.getvalue()


def peer(data: bytes) -> PCA:
    x = pd.read_csv(BytesIO(data)).to_numpy()
    pca = PCA(FACTORS)
    pca.fit_transform(x / x.std(axis=0, ddof=1))
    return pca


def open_page() -> TablePage:
    """Set up as the server does: one BLAS thread, and the modules out of the collector's way."""
    threadpool_limits(1)
    page = TablePage()
    gc.freeze()
    return page


def cost(n: int) -> tuple[float, int]:
    """The processor time and the rise in peak memory of one upload. Needs a process of its own."""
    page, data = open_page(), make_csv(n)
    before, start = psutil.Process().memory_info().rss, time.process_time()
    page.upload(data)
    seconds = time.process_time() - start
    assert f"Fitted to {n:,} rows" in page.text
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak * (1 if sys.platform == "darwin" else 1024) - before


def main() -> None:
    print("Growth")
    for n in (40_000, 400_000):
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            seconds, memory = process.submit(cost, n).result()
        print(f"{n:>7,}×{COLUMNS}{seconds:>8.2f} s{memory / 1e6:>8.0f} MB", flush=True)

    page, data, ks = open_page(), make_csv(100_000), count(FACTORS + 1)
    # A copy of the bytes, so that each round is a new table to the page.
    times = race({"ours": lambda: page.upload(bytes(bytearray(data))), "peer": lambda: peer(data)})
    eigenvalue = f"{times['peer'].result.explained_variance_[0]:.3f}"
    agreement = f"λ₁ = {eigenvalue} " + (
        "in both" if eigenvalue in page.open("Fit").text else "DIFFERS"
    )
    page.open("Scores")
    change = race({"k": lambda: page.set(", k", next(ks))})["k"]
    print_header(f"100,000×{COLUMNS}, {len(data) / 1e6:.0f} MB")
    print_row("upload to first picture", times["ours"], times["peer"], agreement, goal=0.33)
    print_row("change k", change, times["peer"], "")


if __name__ == "__main__":
    main()
