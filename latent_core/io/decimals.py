"""Whether the decimal mark is a point or a comma.

Most cells speak for themselves: 39,1 has a decimal comma and 1,234.5 a decimal point. Only the
likes of 3,750 and 3.750 can be read two ways, and they follow the cells that cannot.
"""

from dataclasses import dataclass

import numpy as np

from latent_core.io.cells import OTHER_MARK, Cells, count_down, read_cells, text_blocks
from latent_core.io.grid import Grid
from latent_core.io.notation import OTHER, matches, number_pattern, raw_bytes, tidy, without_units
from latent_core.io.table import AmbiguousTableError, Choice, excerpt

TWO_WAYS = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"
SAMPLE_CELLS = 2**14


@dataclass(frozen=True)
class Evidence:
    """The decimal mark that most cells prove, if any, and a cell that reads two ways, if any."""

    mark: str | None
    doubtful: str | None

    def settle(self, separator: str | None) -> str:
        """The decimal mark, or a question when it matters and nothing shows it."""
        if self.mark or not self.doubtful:
            return self.mark or "."
        mark = "." if "." in self.doubtful else ","
        if mark == "." and separator in (",", " "):
            return "."  # those who write 3.750 for 3750 keep the comma for decimals
        whole, fraction = self.doubtful.split(mark)
        as_decimal, as_thousands = f"{whole}.{fraction}".rstrip("0").rstrip("."), whole + fraction
        raise AmbiguousTableError(
            f"{excerpt(self.doubtful)} could mean {as_decimal} or {as_thousands}, "
            "and the other cells do not show which: choose one.",
            Choice(f"{self.doubtful} means {as_decimal}", {"decimal": mark}),
            Choice(f"{self.doubtful} means {as_thousands}", {"decimal": OTHER[mark]}),
        )


def decimal_evidence(grid: Grid) -> Evidence:
    """Look at the first rows, and at all of them if those prove nothing."""
    doubtful = None
    for part in (grid.between(0, max(SAMPLE_CELLS // grid.shape[1], 2)), grid):
        votes = dict.fromkeys(OTHER, 0)
        for block in text_blocks(part):
            raw = raw_bytes(block)
            if b"." not in raw and b"," not in raw:
                continue
            text, _ = without_units(tidy(block))
            point, comma = matches(text, number_pattern(".")), matches(text, number_pattern(","))
            votes["."] += int(np.sum(point & ~comma))
            votes[","] += int(np.sum(comma & ~point))
            two_ways = text.filter(matches(text, TWO_WAYS))
            doubtful = doubtful or (two_ways[0].as_py() if len(two_ways) else None)
        if any(votes.values()):
            return Evidence(max(votes, key=votes.__getitem__), doubtful)
    return Evidence(None, doubtful)


def follow_column_marks(grid: Grid, cells: Cells, decimal: str, chosen: bool) -> bool:
    """Whether both decimal marks occur. A column that proves the other is read again, in place."""
    other = (cells.kinds == OTHER_MARK).any(axis=0)
    if not other.any():
        return False
    numeric = count_down(cells.numbers) > count_down(cells.words)
    switched, doubtful = False, None
    for column in np.flatnonzero(numeric).tolist():
        alone = grid.select([column])
        evidence = decimal_evidence(alone)
        if evidence.mark is None:
            doubtful = doubtful or evidence.doubtful
        elif evidence.mark != decimal:
            again = read_cells(alone, evidence.mark)
            cells.values[:, [column]], cells.kinds[:, [column]] = again.values, again.kinds
            switched = True
    if switched and not chosen:
        Evidence(None, doubtful).settle(grid.separator)
    return bool((other & numeric).any())
