"""Read one sheet in a process of its own: a pickled request on stdin, pickled replies on stdout.

The replies are (sheet names, chosen sheet, height, width) and then each row. Only calamine is
imported, so that the process starts in a moment.
"""

import io
import pickle
import re
import sys
from itertools import islice

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum


def holds_numbers(sheet: CalamineSheet) -> bool:
    """Whether a sheet looks like data, and not like a cover or a page of notes."""
    rows = islice(sheet.iter_rows(), 1000 if sheet.height else 0)
    counts = (sum(bool(re.match(r"-?\d", str(cell))) for cell in row[:100]) for row in rows)
    return sum(count >= 2 for count in counts) >= 3


def main() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash must not put the upload on disk
    data, wanted, max_cells = pickle.load(sys.stdin.buffer)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    tabs = [tab for tab in book.sheets_metadata if tab.typ == SheetTypeEnum.WorkSheet]
    names = [tab.name for tab in tabs]
    visible = [tab.name for tab in tabs if tab.visible == SheetVisibleEnum.Visible]

    chosen = None
    for name in [wanted] if wanted in names else visible or names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if holds_numbers(sheet):
            chosen = sheet
            break
        if chosen is None or not chosen.height:
            chosen = sheet
    assert chosen is not None, "a workbook has at least one sheet"

    height, width = (chosen.end[0] + 1, chosen.end[1] + 1) if chosen.end else (0, 0)
    pickle.dump((names, chosen.name, height, width), sys.stdout.buffer)
    if height and (height - 1) * width <= max_cells:
        for row in chosen.iter_rows():
            pickle.dump(row, sys.stdout.buffer)


if __name__ == "__main__":
    main()
