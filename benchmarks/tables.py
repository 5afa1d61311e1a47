"""Speed of `read_table` beside `pandas.read_csv`.

python -m benchmarks.tables
"""

import io
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.timing import print_header, print_row, race
from latent_core.io import read_table

COLUMNS = 50
GOAL = 0.5  # no more than twice the peer's time


def saved(rows: int, columns: int = COLUMNS, *, messy: bool = False) -> tuple[bytes, dict]:
    """A CSV file, and the options that pandas needs to be told to read it."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(rows, columns)).round(4)).add_prefix("x")
    if not messy:
        return frame.to_csv(index=False).encode(), {}
    frame = frame.mask(rng.random(frame.shape) < 0.02)
    frame.insert(0, "Ort", rng.choice(["Köln", "Zürich", "Wien"], rows))
    options = {"sep": ";", "decimal": ","}
    text = "Messungen\n" + frame.to_csv(index=False, na_rep="NA", **options)
    return text.encode("cp1252"), options | {"encoding": "cp1252", "skiprows": 1}


def compare(job: str, data: bytes, options: dict) -> float:
    """Print one row, and return our time."""
    timings = race(
        {
            "ours": partial(read_table, data, "table.csv"),
            "peer": lambda: pd.read_csv(io.BytesIO(data), **options),
        }
    )
    ours, peer = timings["ours"], timings["peer"]
    same = np.allclose(ours.result.values, peer.result.select_dtypes("number"), equal_nan=True)
    print_row(job, ours, peer, "same numbers" if same else "DIFFERENT NUMBERS", GOAL)
    return ours.seconds


def main() -> None:
    print_header("Reading a CSV file, against pandas.read_csv")
    small, large = (compare(f"{n:,}×{COLUMNS}", *saved(n)) for n in (10_000, 100_000))
    compare(f"100,000×{COLUMNS}, German, with gaps", *saved(100_000, messy=True))
    compare("100×20,000", *saved(100, 20_000))
    print(f"Ten times the rows take {large / small:.1f} times as long")


if __name__ == "__main__":
    main()
