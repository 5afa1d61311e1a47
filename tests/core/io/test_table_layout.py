"""Small files with one oddity each, and the right reading of it."""

import numpy as np
import pytest

from latent_core.io import AmbiguousTableError, read_table

NAN = np.nan
ROWS = [[1.5, 20], [2.5, 10], [0.5, 40]]
BODY = "p,1.5,20\nq,2.5,10\nr,0.5,40\n"


def read(text, **options):
    return read_table(text.encode(), "pasted", **options)


def answers(text):
    """The table that each choice leads to."""
    with pytest.raises(AmbiguousTableError) as question:
        read(text)
    return [read(text, **choice.options) for choice in question.value.choices]


SAME_ROWS = {
    "aligned": '  name    a    b\n  "p  1"  1.5   20\n  q     2.5   10  \n  r     0.5   40',
    "R write.table": '"a" "b"\n"1" 1.5 20\n"2" 2.5 10\n"3" 0.5 40\n',
    "R row names": "a\tb\np\t1.5\t20\nq\t2.5\t10\nr\t0.5\t40\n",
    "separator line": "sep=;\na;b\n1,5;20\n2,5;10\n0,5;40\n",
    "details above": "Samples,3\nVersion,1.2\nname,a,b\n" + BODY,
    "long preamble": "Setting,1\n" * 90 + "\nname,a,b\n" + BODY,
    "group headings": ",Size,Size\nname,a,b\n,mm,g\n" + BODY,
    "question texts": "name,a,b\nWho?,How long?,How heavy?\n" + BODY,
    "comments": "# made by hand\n# a, b\nname,a,b\n" + BODY + "# end\n",
    "repeated header": "name,a,b\np,1.5,20\nname,a,b\nq,2.5,10\nr,0.5,40\n",
    "summary block": "name,a,b\n" + BODY + "\nMean,1.5,23.3\nSD,1,15.3\nMax,2.5,40\n",
    "total first": "name,a,b\nTotal,4.5,70\n" + BODY,
    "subtotal": "name,a,b\np,1.5,20\nq,2.5,10\nNorth total,4,30\nr,0.5,40\nTotal,4.5,70\n",
    "subtotals and a grand total": "name,a,b\np,1.5,20\nq,2.5,10\nSubtotal,4,30\nr,0.5,40\n"
    "Subtotal,0.5,40\nGrand total,4.5,70\n",
    "totals in a second label": "g,name,a,b\nx,p,1.5,20\nx,q,2.5,10\nx,Total,4,30\ny,r,0.5,40\n"
    "y,Total,0.5,40\nTotal,,4.5,70\n",
    "totals out of date": "name,a,b\np,1.5,20\nSubtotal,9,9\nq,2.5,10\nr,0.5,40\nTotal,7,7\n"
    "Mean,2,2\n",
    "telephone numbers": "tel,a,b\n(555) 123,1.5,20\n(555) 124,2.5,10\n(020) 125,0.5,40\n",
    "total twice": "name,a,b\n" + BODY + "Total,4.5,70\nTotal,4.5,70\n",
    "a group's mean": "name,a,b\np,1.5,20\nq,2.5,10\nMean,2,15\nSD,0.71,7.07\nr,0.5,40\n",
    "M and SD": "name,a,b\n" + BODY + "M,1.5,23.3\nSD,1,15.3\n",
    "descriptives": "name,a,b\n" + BODY + "N,3,3\nMax,2.5,40\nMean,1.5,23\nStd. Deviation,1,15\n"
    "Skewness,0,0.9\n",
    "errors in brackets": "name,a,b\n" + BODY.replace("\n", "\n,(0.2),(3.1)\n"),
    "a column of errors": "a,se,b\n1.5,(0.2),20\n2.5,(0.1),10\n0.5,(0.2),40\n",
    "details below": "name,a,b\n" + BODY + "\nSamples,3\n",
    "citation below": "n,m,a,b\np,x,1.5,20\nq,x,2.5,10\nr,y,0.5,40\nGorman, Fraser, 2014\n",
    "source below numbers": "a,b\n1.5,20\n2.5,10\n0.5,40\nSource: Smith, 2020\n",
    "numpy's header": "# a b\n1.5 20\n2.5 10\n0.5 40\n",
    "dashes for units": "name,a,b\n,-,-\n" + BODY,
    "units under row numbers": ",a,b\n-,mm,mm\n7,1.5,20\n8,2.5,10\n9,0.5,40\n",
    "dated title": "Survey, March, 2024\nn,m,a,b\np,x,1.5,20\nq,x,2.5,10\nr,y,0.5,40\n",
    "wordy title": "Birds, nests, eggs, and more\nname,a,b\n" + BODY,
    "second table": "name,a,b\n" + BODY + "\nname,c,d\ns,7,8\n",
    "trailing separator": "name,a,b\n" + BODY.replace("\n", ",\n"),
    "spaced quotes": 'a, name, b\n1.5, "p, x", 20\n2.5, "q, y", 10\n0.5, "r", 40\n',
    "line breaks in cells": 'name,a,b\n"p\nx",1.5,20\n"q\n\ny",2.5,10\nr,0.5,40\n',
    "inch marks": "name,a,b\n5\" nail,1.5,20\nO'Neil,2.5,10\n't Hart,0.5,40\n",
    "units in cells": "a,b\n1.5 kg,$20\n2.5kg,$10\n0.5 kg,$40\n",
    "percentages": "a;b\n1,5 %;20\n2,5 %;10\n0,5 %;40\n",
    "typography": "a,b\n１．５,+20\n2.5e0,\u00a010\n.5,40.\n",
    "one odd mark": "a;b\n1,5;20\n2.5;10\n0,5;40\n",
    "markdown": "| a | b |\n|---|---|\n| 1.5 | 20 |\n| 2.5 | 10 |\n| 0.5 | 40 |\n",
    "markdown, padded": "| a   | b  |\n|:----|---:|\n| 1.5 | 20 |\n| 2.5 | 10 |\n| 0.5 | 40 |\n",
    "lists in a cell": "tags,a,b\nx;y;z,1.5,20\nx;y;w,2.5,10\ny;z;w,0.5,40\n",
    "spaced names": "full name,a,b\nAnn B Lee,1.5,20\nBo C Day,2.5,10\nCy D Fox,0.5,40\n",
}


@pytest.mark.parametrize("text", SAME_ROWS.values(), ids=SAME_ROWS)
def test_same_numbers(text):
    table = read(text)
    assert table.columns == ("a", "b")
    assert table.values.tolist() == ROWS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("39,1;18,7\n39,5;17,4\n", [[39.1, 18.7], [39.5, 17.4]]),
        ("39,1 18,7\n39,5 17,4\n", [[39.1, 18.7], [39.5, 17.4]]),
        ("39,1\t18,7\n39,5\t17,4\n", [[39.1, 18.7], [39.5, 17.4]]),
        ("3,25|27 357,9\n4,28|32 098,0\n", [[3.25, 27357.9], [4.28, 32098]]),
        ("3,25;27.357,9\n4,28;32.098,0\n", [[3.25, 27357.9], [4.28, 32098]]),
        ("n,a,b\n" + "p,1'250,2'500\n\"q, r\",3'100,7\n" * 3, [[1250, 2500], [3100, 7]] * 3),
        ("x\n1.5\n−2.5\n", [[1.5], [-2.5]]),
        ("a,b\n1.250,3.750\n", [[1.25, 3.75]]),
        ("a;b\n1.250;0.750\n", [[1.25, 0.75]]),
        ("a;b\n1.250;1.234.567\n", [[1250, 1234567]]),
        ('a,b\n"12,34,567.5",1\n', [[1234567.5, 1]]),
        ("a;b\n1,5;3.125\n2,5;3.5\n0,5;2\n", [[1.5, 3.125], [2.5, 3.5], [0.5, 2]]),
        ("a,b\n,\nNA,NA\n1,2\n3\n", [[NAN, NAN], [1, 2], [3, NAN]]),
        ("n,a,b\n" + BODY + "Max,3,4\n", [*ROWS, [3, 4]]),
        ("n,a,b\n" + BODY + "Total,3,4\nShell,2,1\n", [*ROWS, [3, 4], [2, 1]]),
        ("n,a,b\naverage,1,2\ngood,5,3\ngood,2,9\naverage,3,1\n", [[1, 2], [5, 3], [2, 9], [3, 1]]),
        ("n,a,b\ngood,1,2\npoor,5,3\ngood,2,9\naverage,5,2\n", [[1, 2], [5, 3], [2, 9], [5, 2]]),
        ("n,a,b\n" + BODY + "Max,3,4\nTotal,7.5,74\n", [*ROWS, [3, 4]]),
        ("n,a,b\n" + BODY + "M,3,4\nMean,1.9,18.5\n", [*ROWS, [3, 4]]),
        ("a,b\n1.5,20\n2.5,10\n0.5,40\n3,7\n7.5,77\n1.875,19.25\n", [*ROWS, [3, 7]]),
        ("mass\n39,1\n-40,25\n38\nNA\n1.041,5\n", [[39.1], [-40.25], [38], [NAN], [1041.5]]),
        ("a,b\n39,1\n40,25\n", [[39, 1], [40, 25]]),
        ("1.250,3\n2.125,4\n", [[1.25, 3], [2.125, 4]]),
        ('a,b\n"(1,250.5)",(3)\n7,2\n(2.5%),1\n', [[-1250.5, -3], [7, 2], [-2.5, 1]]),
        ("n,(1),(2)\n" + BODY, ROWS),
        (",,7\n,2,\n\n1,2,3.5\n5,3,2\n", [[NAN, NAN, 7], [NAN, 2, NAN], [1, 2, 3.5], [5, 3, 2]]),
        ("Samples,3\n\n" + BODY, ROWS),
        ("n,a\nSubtotal,3\nSubtotal,5\n", [[3], [5]]),
        ("NO,b\n4,1.5\n4,2.5\n7,0.5\n", [[4, 1.5], [4, 2.5], [7, 0.5]]),
    ],
)
def test_values(text, expected):
    np.testing.assert_array_equal(read(text).values, expected)


def test_the_decimal_mark_may_show_only_late():
    table = read("a;b\n" + "1.250;7\n" * 20_000 + "2.500;7,5\n")
    assert table.values[[0, -1]].tolist() == [[1250, 7], [2500, 7.5]]


def test_an_accent_may_come_only_late():
    text = "a,b,town\n" + "1.5,2,Bonn\n" * 30_000 + "1.5,2,Köln\n2.5,3,Düsseldorf\n"
    for encoding in ("utf-8", "cp1252"):
        assert read_table(text.encode(encoding), "x.csv").labels["town"].iloc[-1] == "Düsseldorf"


def test_numbers_that_read_two_ways_are_a_question():
    decimals, thousands = answers("a;b\n3.750;12\n4.100;15\n3.900;11\n")
    assert decimals.values[:, 0].tolist() == [3.75, 4.1, 3.9]
    assert thousands.values[:, 0].tolist() == [3750, 4100, 3900]


def test_a_first_row_that_may_be_names_is_a_question():
    names, data = answers("1,2,3,4\n2,2,5,1\n4,3,3,1\n5,1,2,2\n1,1,4,5\n3,3,1,2\n")
    assert (names.columns, len(names.values)) == (("1", "2", "3", "4"), 5)
    assert data.values[0].tolist() == [1, 2, 3, 4]


def test_a_stray_word_does_not_make_the_first_row_a_header():
    _, data = answers("about 39,18.7,181\n39.5,17.4,186\n40.3,18,195\n36.7,19.3,193\n")
    assert data.values[0].tolist() == [18.7, 181]


@pytest.mark.parametrize("above", ["", "Mass, kg\n", "A title\n\n"])
def test_a_lone_column_of_decimal_commas_is_a_question(above):
    one, two = answers(above + "39,1\n40,25\n38,7\n")
    assert one.values.tolist() == [[39.1], [40.25], [38.7]]
    assert two.values.tolist() == [[39, 1], [40, 25], [38, 7]]


def test_a_nearly_empty_first_row_above_a_gap_is_a_question():
    data, title = answers("s,7,\n\n" + BODY)
    np.testing.assert_array_equal(data.values, [[7, NAN], *ROWS])
    assert title.values.tolist() == ROWS


@pytest.mark.parametrize("seed", range(20))
def test_ratings_and_names_that_sound_like_summaries_stay(seed):
    rng = np.random.default_rng(seed)
    scores = rng.integers(1, 6, (40, 2))
    ratings = np.array(["poor", "average", "good"])[np.digitize(scores.sum(axis=1), [5, 8])]
    names = rng.choice(["Max", "M", "SD", "N", "Total"], 40)
    lines = [f"{n},{r},{a},{b}" for n, r, (a, b) in zip(names, ratings, scores, strict=True)]
    np.testing.assert_array_equal(read("\n".join(["who,rating,a,b", *lines])).values, scores)


def test_a_missing_code_is_a_question():
    missing, real = answers("a,b\n1,3\n-999,2\n5,99\n2,4\n")
    np.testing.assert_array_equal(missing.values, [[1, 3], [NAN, 2], [5, NAN], [2, 4]])
    assert real.values[1, 0] == -999
    assert read("a,b\n70,3\n99,2\n55,1\n").values[1, 0] == 99


@pytest.mark.parametrize("corner", ["", "sample,", ","])
@pytest.mark.parametrize(
    "axis", [np.arange(400, 440, 2), 1e7 / np.arange(400, 1400, 50), [2019, 2020, 2021]]
)
def test_wavelengths_and_years_are_names(corner, axis):
    spectra = np.random.default_rng(0).random((6, len(axis))).round(4)
    lines = [corner + ",".join(f"{x:g}" for x in axis)]
    lines += [f"s{i}," * bool(corner) + ",".join(map(str, row)) for i, row in enumerate(spectra)]
    table = read("\n".join(lines))
    assert table.columns == tuple(f"{x:g}" for x in axis)
    np.testing.assert_array_equal(table.values, spectra)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("agent", ["007", "012", "100", "031"]),
        ("ParticipantID", ["17", "4", "17", "9"]),
        ("userid", ["17", "4", "12", "9"]),
        ("n", ["1", "2", "3", "4"]),
        ("Year", ["2007", "2009", "2008", "2007"]),
        ("day", ["20240301", "20240215", "20231231", "20240301"]),
        ("weight", ["3", "heavy", "8", "2.50"]),
    ],
)
def test_numeric_labels_stay_as_written_until_asked_for(name, cells):
    text = f"a,{name},b\n" + "".join(f"{i}.5,{cell},{i % 2}\n" for i, cell in enumerate(cells))
    table = read(text)
    assert table.columns == ("a", "b")
    assert table.file_columns == ("a", name, "b")
    assert table.labels[name].tolist() == cells
    assert [(column.name, column.convertible) for column in table.skipped_columns] == [(name, True)]
    asked = read(text, measurements=[name])
    assert asked.columns == ("a", name, "b")
    np.testing.assert_array_equal(
        asked.values[:, 1], [float(c.replace("heavy", "nan")) for c in cells]
    )


def test_a_stray_word_is_named_with_its_row():
    table = read("Title\n\na,b\n1,2\n\n3,about 4\n5,6\n7,inf\n2,1\n")
    assert "“about 4” in row 6, “inf” in row 8" in " ".join(table.notes)


def test_a_column_is_not_dropped_quietly_when_half_of_it_is_unreadable():
    table = read("a,b\n1.5,2\n>2.5,7\n~0.5,1\n3.5,4\n<0.1,2\n")
    assert "“>2.5” in row 3" in table.notes[0]


def test_dates_and_mixed_units_are_labels():
    table = read("when,at,mass,a\n01.02.2024,10:30,1 kg,1.5\n02.02.2024,11:00,900 g,2.5\n")
    assert list(table.labels) == ["when", "at", "mass"]


def test_a_row_pushed_out_of_its_columns_is_set_aside():
    table = read("name,a,b\n" + BODY + "Lee, 7,3,4\n" + BODY)
    assert table.values.tolist() == ROWS + ROWS
    assert [(row.row, row.text) for row in table.skipped_rows] == [(5, "Lee | 7 | 3 | 4")]


def test_repeated_names_take_their_group_heading():
    table = read("before,,after,\nx,y,x,y\n1.5,2,3,4\n2.5,1,3,2\n")
    assert table.columns == ("before x", "before y", "after x", "after y")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [("cp1252", "Größe;Höhe"), ("cp1252", "Temp °C;Dia µm"), ("cp1250", "Wysokość;Długość"),
     ("cp1251", "Рост;Возраст"), ("cp932", "身長;年齢"), ("cp949", "몸무게;나이")],
)  # fmt: skip
def test_two_names_are_enough_to_show_the_encoding(encoding, names):
    text = f"kind;{names}\n" + "Adelie;3,5;7\n" * 300
    assert read_table(text.encode(encoding), "x.csv").columns == tuple(names.split(";"))


def test_names_are_unique_and_stay_text():
    table = read("x,x,,=1+1,<b>$a$</b>,empty\n1.5,2,3,4,5,\n2.5,1,3,2,2,\n")
    assert table.columns == ("x", "x (2)", "Column 3", "=1+1", "<b>$a$</b>")
    assert [column.name for column in table.skipped_columns] == ["empty"]


MATRIX = np.array([[1, 0.3, -0.4, 0.1], [0.3, 1, 0.2, 0.5], [-0.4, 0.2, 1, 0], [0.1, 0.5, 0, 1]])


@pytest.mark.parametrize("kind", ["correlation", "covariance"])
@pytest.mark.parametrize("part", ["full", "lower", "upper", "ragged"])
@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("row_names", [True, False])
def test_matrices(kind, part, header, row_names):
    names = ["age", "year", "id", "mean"]
    scale = np.array([2, 1, 4, 8]) if kind == "covariance" else np.ones(4)
    matrix = MATRIX * np.outer(scale, scale)
    lines = [[""] * row_names + names] * header
    for i, row in enumerate(matrix):
        shown = {"full": range(4), "upper": range(i, 4)}.get(part, range(i + 1))
        cells = [str(x) if j in shown else "" for j, x in enumerate(row)]
        lines.append([names[i]] * row_names + cells[: i + 1 if part == "ragged" else 4])
    table = read("\n".join(map(",".join, lines)))
    assert table.kind == kind
    np.testing.assert_array_equal(table.values, matrix)
    assert list(table.columns) == names or not (header or row_names)


def test_a_journals_matrix():
    table = read("Variable\t1\t2\t3\n1. Age\t—\n2. Pay\t.30**\t—\n3. Joy\t−.40*\t.20\t—\n")
    np.testing.assert_array_equal(table.values, MATRIX[:3, :3])
    assert table.columns == ("1. Age", "2. Pay", "3. Joy")


NAMED = ",a,b,c\na,1,.3,-.4\nb,.3,1,.2\nc,-.4,.2,1\n"


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        (NAMED + "N,120,120,120\n", [5]),
        (NAMED + "Mean,3.1,2.2,4\nSD,1,.5,2\n", [5, 6]),
        (",a,b,c,M,SD\na,1,.3,-.4,3.1,1\nb,.3,1,.2,2.2,.5\nc,-.4,.2,1,4,2\n", []),
        (",M,a,b,c,Remarks\na,3.1,1,,,x\nb,2.2,.3,1,,\nc,4,-.4,.2,1,y\n", []),
        (NAMED.replace("a,1,", "a,,"), []),
    ],
)
def test_a_matrix_with_a_margin(text, left_out):
    table = read(text)
    assert (table.kind, table.columns, len(table.labels)) == ("correlation", ("a", "b", "c"), 3)
    np.testing.assert_array_equal(table.values, MATRIX[:3, :3])
    assert [row.row for row in table.skipped_rows] == left_out


@pytest.mark.parametrize(
    ("cell", "fault"), [("n.s.", "is not a number"), ("", "is missing"), ("30", "is not between")]
)
def test_a_faulty_matrix_is_never_read_as_rows_unasked(cell, fault):
    with pytest.raises(AmbiguousTableError, match=f"(“d” with “b”|“b” with “d”) {fault}"):
        read(f",a,b,c,d\na,1,,,\nb,.3,1,,\nc,-.4,.2,1,\nd,.1,{cell},.2,1\n")


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,c\na,(.81),,\nb,.3,(.77),\nc,-.4,.2,(.9)\n",
        ",a,b,c\na,(.81),.3,(.4)\nb,.3,—,.2\nc,(.4),.2,[.9]\n",
        ",M,SD,(1),(2),(3)\na,3.2,.6,(.81)\nb,4,.9,.3**,(.77)\nc,2,.7,-.4*,.2,(.9)\n",
        ",a,b,c\nc,-.4,.2,1\nA,1,.3,-.4\nb,.3,1,.2\nN,90,90,90\n",
        ",a,b,c\nb,.3,(.7),.2\na,(.8),.3,-.4\nc,-.4,.2,(.9)\n",
    ],
)
def test_a_matrix_with_reliabilities_or_in_another_order(text):
    table = read(text)
    assert (table.kind, table.columns) == ("correlation", ("a", "b", "c"))
    assert table.labels.iloc[:, 0].str.lower().tolist() == ["a", "b", "c"]
    np.testing.assert_array_equal(table.values, MATRIX[:3, :3])


def test_a_diagonal_of_bare_fractions_is_a_question():
    correlation, covariance = answers(",a,b,c\na,.81,,\nb,.3,.77,\nc,-.4,.2,.9\n")
    assert (correlation.kind, covariance.kind) == ("correlation", "covariance")
    np.testing.assert_array_equal(correlation.values, MATRIX[:3, :3])
    np.testing.assert_allclose(covariance.values, MATRIX[:3, :3] - np.diag([0.19, 0.23, 0.1]))


def test_a_square_table_is_not_always_a_matrix():
    assert read("a,b,c\n0,2,3\n2,0,4\n3,4,0\n").kind == "rows"
    (table,) = answers("a,b,c\n1,.3,.4\n.3,1,.2\n.7,.2,1\n")
    assert table.kind == "rows"
