import csv
import html
import json
import re
import runpy
from io import BytesIO

import numpy as np
import pandas as pd
import pytest

from latent_lab.table import exports, views
from latent_lab.table.report import html_report
from latent_lab.table.script import python_script
from tests.support.tables import ODD_TEXTS, analysed, odd_survey, survey


def run_script(source, analysis, folder, monkeypatch):
    (folder / source.name).write_bytes(source.data)
    (folder / "script.py").write_text(python_script(source, analysis), encoding="utf-8")
    monkeypatch.chdir(folder)
    monkeypatch.setattr("sys.argv", ["script.py"])
    return runpy.run_path("script.py")


@pytest.mark.parametrize("complete_only", [True, False])
@pytest.mark.parametrize(
    ("model", "settings"),
    [
        ("PCA", {}),
        ("PCA", {"standardise": False, "unit_vectors": False}),
        ("PPCA", {}),
        ("PPCA", {"standardise": False}),
        ("FA", {"rotation": "oblimin"}),
        ("ICA", {}),
    ],
)
def test_the_script_reproduces_the_numbers(model, settings, complete_only, tmp_path, monkeypatch):
    source, analysis = analysed(
        odd_survey(), model, columns=ODD_TEXTS[1:], name="it's $a$.csv",
        complete_only=complete_only, **settings,
    )  # fmt: skip
    analysis = analysis.named(ODD_TEXTS[-2:])
    found = run_script(source, analysis, tmp_path, monkeypatch)
    assert np.allclose(found["loadings"], analysis.fit.loadings, atol=1e-4)
    assert np.allclose(found["scores"], analysis.scores(analysis.rows), atol=1e-3)
    assert tuple(found["loadings"].index) == ODD_TEXTS[1:]
    assert tuple(found["scores"].columns) == ODD_TEXTS[-2:]


@pytest.mark.parametrize("model", ["PCA", "FA"])
def test_the_script_reproduces_a_matrix(model, tmp_path, monkeypatch):
    matrix = survey()[list("abcdef")].cov()
    source, analysis = analysed(matrix, model, columns=tuple("abcde"), n=150)
    found = run_script(source, analysis, tmp_path, monkeypatch)
    assert np.allclose(found["loadings"], analysis.fit.loadings)


def test_scores_line_up_with_the_rows_and_labels_of_the_file():
    frame = survey(missing=0.02)
    _, analysis = analysed(frame, complete_only=True)
    saved = pd.read_csv(BytesIO(exports.scores_csv(analysis)))
    assert list(saved) == ["row", "name", "team", "PC1", "PC2"]
    assert saved["row"].tolist() == list(range(2, 152))
    assert saved["name"].equals(frame["name"])
    assert saved["PC1"].isna().equals(frame.isna().any(axis=1))
    assert np.allclose(saved[["PC1", "PC2"]].dropna(), analysis.scores(analysis.rows))


@pytest.mark.parametrize("model", ["PPCA", "FA"])
def test_filling_keeps_observed_cells_and_beats_the_mean(model):
    truth, frame = survey(400), survey(400, missing=0.1)
    saved = pd.read_csv(BytesIO(exports.filled_csv(analysed(frame, model)[1])))
    assert saved.where(frame.notna()).equals(frame)
    truth, frame, saved = (each[list("abcdef")] for each in (truth, frame, saved))
    error = ((saved - truth) ** 2).sum(skipna=False)
    assert (error < 0.8 * ((frame.fillna(frame.mean()) - truth) ** 2).sum()).all()


@pytest.mark.parametrize("export", [exports.scores_csv, exports.loadings_csv, exports.filled_csv])
def test_no_cell_of_a_csv_is_a_formula(export):
    analysis = analysed(odd_survey(), "FA")[1].named(["@a", "row"])
    cells = {cell for row in csv.reader(export(analysis).decode().splitlines()) for cell in row}
    assert {"'=1+1", *ODD_TEXTS[1:]} <= cells
    assert not [cell for cell in cells if re.match(r"[=+@]|-\D", cell)]


def test_file_names_are_plain():
    assert exports.file_stem('../<b>"é x".final.csv') == "b_é_x_final"
    assert exports.file_stem("***.csv") == "table"


def test_the_report_states_its_methods_and_keeps_odd_text_as_text():
    source, analysis = analysed(odd_survey(), "FA", name="<b>x</b>.csv", rotation="promax")
    analysis = analysis.named(["<b>x</b>", "<i>"])
    shown = [views.scores(analysis, "<i>team</i>"), views.loadings(analysis), views.fit(analysis)]
    report = html_report(source, analysis, dict(zip("123", shown, strict=True)))
    body = report.partition("<script>")[0]
    assert "full-information likelihood" in body
    assert "promax rotation" in body
    assert "default-src 'none'" in body
    assert not re.search(r"<b>x|<i>|</script>|\b(src|href)=", body)
    figures = [html.unescape(found) for found in re.findall(r'data-figure="([^"]*)"', body)]
    assert len(figures) == 5
    assert all(json.loads(figure)["data"] for figure in figures)
    assert all("&lt;b&gt;x" in figure for figure in figures)
    assert not re.search(r"<b>x|<i>|var\(--", "".join(figures))


def test_whole_numbers_are_saved_as_they_came():
    frame = survey().assign(site=np.resize([101, 102], 150))
    analysis = analysed(frame, columns=tuple("abcdef"))[1]
    assert exports.scores_csv(analysis).splitlines()[1].split(b",")[3] == b"101"
