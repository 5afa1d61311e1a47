"""One table, saved in many ways, must give the same numbers."""

import csv
import io
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from latent_core import InputError
from latent_core.io import AmbiguousTableError, Table, read_table

FIXTURES = Path(__file__).parent / "tables"
FILES = sorted(path for path in FIXTURES.glob("[a-z]*") if path.suffix != ".md")
CLEAN = np.loadtxt(FIXTURES / "clean.csv", delimiter=",", skiprows=1, usecols=(2, 3, 4, 5))


def quick(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_every_saved_form_gives_the_clean_numbers(path):
    table = read_table(path.read_bytes(), path.name)
    expected = CLEAN.copy()
    if path.name == "missing_cells.csv":
        np.fill_diagonal(expected, np.nan)
    np.testing.assert_array_equal(table.values, expected)
    assert len(table.labels) == len(table.row_numbers) == 24
    skipped = {
        "title_above_header.xlsx": [1],
        "title_and_blank_rows.csv": [1, 2],
        "totals_row.csv": [26],
        "units_row.csv": [2],
    }.get(path.name, [])
    assert [row.row for row in table.skipped_rows] == skipped
    assert any("left out" in note for note in table.notes) == bool(skipped)


@pytest.mark.parametrize(
    ("name", "first"),
    [("german_excel.csv", "Schnabellänge"), ("chinese_gbk.csv", "喙长"),
     ("byte_order_mark.csv", "bill_length_mm"), ("excel_unicode.txt", "bill_length_mm")],
)  # fmt: skip
def test_names_survive_their_encoding(name, first):
    assert read_table((FIXTURES / name).read_bytes(), name).columns[0] == first


@st.composite
def saved_tables(draw, as_workbook=False):
    """A random table under a random mix of habits: its bytes, values, names and row numbers."""
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    n, d = draw(st.integers(8, 60)), draw(st.integers(2, 6))
    values = (rng.normal(3, 2, (n, d)) * 10.0 ** rng.integers(0, 5, d)).round(2)
    separator = draw(st.sampled_from(",;\t|"))
    decimal = draw(st.sampled_from(".,"))
    group = draw(st.sampled_from(["", {".": ",", ",": "."}[decimal], " ", "\u00a0", "'"]))
    typed = as_workbook and draw(st.booleans())
    missing = draw(st.sampled_from([None, "", "NA", "n/a", "#N/A", "-", "NaN", "?"]))
    if missing is not None:
        values[rng.choice(n, 3, replace=False), rng.integers(0, d, 3)] = np.nan
    pad = draw(st.sampled_from(["", " "]))

    def cell(value):
        if np.isnan(value):
            return missing
        text = f"{value:,.2f}".translate({ord(","): group, ord("."): decimal})
        return float(value) if typed else pad + text + pad

    labelled, numbered, margin = (draw(st.booleans()) for _ in range(3))
    names = [f"Größe {j}" for j in range(d)] if draw(st.booleans()) else None

    def line(number, label, cells):
        return [""] * margin + [number] * numbered + [label] * labelled + list(cells)

    rows, row_numbers = [], []
    if draw(st.booleans()):
        rows += [["Messungen für München, März"], ["Exported 2024-03-01"], []]
    if names:
        rows.append(line("", "Ort", names))
        if draw(st.booleans()):
            rows.append(line("", "", ["mm"] * d))
    gap = draw(st.sampled_from([None, 3]))
    for i in range(n):
        rows += [[]] * (i == gap)
        rows.append(line(i + 1, ["Köln", "St. Gallen, Süd"][i % 2], map(cell, values[i])))
        row_numbers.append(len(rows))
    if draw(st.booleans()):
        rows.append(line("", "Total", map(cell, np.nansum(values, axis=0))))
    if draw(st.booleans()):
        rows += [[], ["Quelle: eigene Zählung; n = 24"]]

    if as_workbook:
        return workbook(data=rows), values, names, row_numbers
    if draw(st.booleans()):
        rows = [row + [""] * (max(map(len, rows)) - len(row)) for row in rows]
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    ending = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=ending).writerows(rows)
    legacy = ["cp1252"] if names and labelled else []
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", *legacy]))
    return text.getvalue().encode(encoding), values, names, row_numbers


def check(data, values, names, row_numbers):
    table = read_table(data, "saved")
    np.testing.assert_array_equal(table.values, values)
    assert table.row_numbers.tolist() == row_numbers
    assert (list(table.columns) if table.has_header else None) == names


@quick(200)
@given(saved_tables())
def test_habits_combine_in_text(saved):
    check(*saved)


@quick(20)
@given(saved_tables(as_workbook=True))
def test_habits_combine_in_workbooks(saved):
    check(*saved)


@pytest.mark.parametrize("separator", ",;\t ")
@pytest.mark.parametrize("line_break", [" ", "\n"])
def test_free_text_does_not_hide_the_separator(separator, line_break):
    comments = [f"Well, it's fine;{line_break}I think{', or not' * 3 * i}" for i in range(24)]
    text = io.StringIO()
    rows = [[comment, *row] for comment, row in zip(comments, CLEAN.tolist(), strict=True)]
    csv.writer(text, delimiter=separator).writerows([["comment", *"abcd"], *rows])
    table = read_table(text.getvalue().encode(), "survey.csv")
    np.testing.assert_array_equal(table.values, CLEAN)
    assert table.labels["comment"].tolist() == comments


@quick(50)
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=2))
def test_floats_come_back_exactly(numbers):
    text = "a,b,c\n" + "".join(f"{x!r},{i}.5,x\n" for i, x in enumerate(numbers))
    table = read_table(text.encode(), "x.csv", missing_codes=False, matrix=False)
    assert table.values[:, 0].tolist() == numbers


def read_whatever(data, **options):
    """Only a sound Table or an InputError may come out, whichever choices are taken."""
    try:
        table = read_table(data, "x.csv", **options)
    except AmbiguousTableError as question:
        choices = [c for c in question.choices if not c.options.keys() <= options.keys()]
    except InputError:
        return
    else:
        assert isinstance(table, Table)
        assert table.values.shape == (len(table.labels), len(set(table.columns)))
        assert table.values.size
        assert not np.isinf(table.values).any()
        return
    for choice in choices[:2]:
        read_whatever(data, **options, **choice.options)


PIECES = [
    *"0123,,;;\t\n\n\n\r \"'.-e%$|\0é−", "1,5", "2.5", "1.000", "1e999", "1e308", "-999", "NA",
    "inf", "id", "Total", "Mean", "x", "1,2,3\n", "a,b\n", "\n\n", " kg",
]  # fmt: skip


@quick(400)
@given(
    st.lists(st.sampled_from(PIECES), max_size=40).map(lambda pieces: "".join(pieces).encode())
    | st.binary(max_size=60),
    st.sampled_from([{}, {"header": True}, {"header": False}, {"separator": " "}]),
)
def test_fuzz(data, options):
    read_whatever(data, **options)


@quick(80)
@given(st.sampled_from(FILES), st.integers(0, 900), st.integers(0, 60), st.binary(max_size=4))
def test_fuzz_damaged_files(path, start, length, patch):
    data = path.read_bytes()
    read_whatever(data[:start] + patch + data[start + length :])


def test_first_sheet_with_numbers_is_read_and_others_can_be_chosen():
    first, second = CLEAN[:5].tolist(), CLEAN[5:].tolist()
    data = workbook(about=[["Read me"]], blank=[], first=first, second=second)
    table = read_table(data, "book.xlsx")
    assert (table.sheet, table.sheets) == ("first", ("about", "blank", "first", "second"))
    assert table.values.tolist() == first
    assert read_table(data, "book.xlsx", sheet="second").values.tolist() == second
    for useless in ("about", "blank", "no such sheet"):
        with pytest.raises(AmbiguousTableError) as question:
            read_table(data, "book.xlsx", sheet=useless)
        assert {"sheet": "first"} in [choice.options for choice in question.value.choices]


def test_a_workbooks_own_numbers_ignore_the_convention_of_its_text():
    rows = [["id", "when", "ok", "a", "b"]]
    rows += [["007", np.datetime64("2024-03-01").item(), True, 3.125, "39,1"]]
    rows += [["012", np.datetime64("2024-03-02").item(), False, 1 / 3, "3.750"]]
    table = read_table(workbook(data=rows), "book.xlsx")
    assert table.values.tolist() == [[3.125, 39.1], [1 / 3, 3750]]
    assert table.labels.iloc[0].tolist() == ["007", "2024-03-01", "True"]
