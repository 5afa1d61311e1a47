"""The page as a visitor works it, without a browser."""

from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA

from latent_lab.table import workspace
from tests.support.tables import ODD_TEXTS, TablePage, as_csv, odd_survey, survey

TABS = ("Scores", "Loadings", "Fit", "How many?", "Compare", "Data", "Download")


@pytest.fixture
def page():
    return TablePage()


def test_opens_on_a_sample_with_the_suggested_k(page):
    assert "wine.csv (a sample) 178 rows, 13 measurements" in page.text
    assert page.widget(", k (3 suggested)").value == 3
    assert page.widget("Colour by").value == "cultivar"


def test_an_upload_shows_the_eigenvalues_of_its_correlations(page):
    frame = survey()
    page.upload(as_csv(frame)).open("Fit")
    x = frame[list("abcdef")]
    pca = PCA(2).fit((x - x.mean()) / x.std())
    assert (
        f"PC1 {pca.explained_variance_[0]:.3f} {pca.explained_variance_ratio_[0]:.1%}" in page.text
    )
    assert np.array_equal(page.app.session_state["own_table"].values, x)


@pytest.mark.parametrize("model", ["PCA", "PPCA", "FA", "ICA"])
def test_every_tab_keeps_odd_text_as_text(page, model):
    page.upload(as_csv(odd_survey()), "<b>x<b>.csv").set("Model", model)
    for tab in TABS:
        assert "<b>x" not in page.open(tab).html
        assert "<i>" not in page.html
        if tab in ("Loadings", "Data"):
            assert all(text in page.text for text in ODD_TEXTS)


def test_says_what_became_of_missing_cells(page):
    frame = survey(missing=0.02)
    complete, gaps = len(frame.dropna()), frame.isna().sum().sum()
    assert f"the {complete} complete rows of 150" in page.upload(as_csv(frame)).text
    assert f"filled in {gaps} missing cells" in page.set("Missing cells", False).text
    assert "150 rows by full-information" in page.set("Model", "FA").text
    assert f"the {complete} complete rows" in page.set("Missing cells", True).text


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("empty.csv", b""),
        ("picture.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256))),
        ("words.csv", b"a,b\nx,y\nz,w\n"),
        ("single.csv", b"a\n1.5\n2.5\n0.2\n"),
    ],
)
def test_table_and_choices_survive_a_failed_upload_and_a_lesson(page, name, data):
    page.upload(as_csv(survey())).set("Model", "FA").set("Rotation", "promax")
    page.set("Leave out", ["f"]).set(", k", 1).set("F1", "Vigour").open("Loadings")
    before = page.text
    assert "Vigour rises most with" in before
    assert f"{name} was not opened." in page.upload(data, name).text
    assert page.press("Dismiss").text == before
    assert page.leave_and_return().text == before
    assert page.app.session_state["own_table"].columns == tuple("abcde")


def test_a_visitor_does_not_see_anothers_table(page):
    page.upload(as_csv(survey()))
    assert "survey.csv" not in TablePage().text


def test_changing_k_does_not_read_the_file_again(page, monkeypatch):
    page.upload(as_csv(survey()))
    monkeypatch.delattr(workspace, "read_table")
    assert "PC4" in page.set(", k", 4).open("Fit").text


def test_an_ambiguous_file_is_settled_with_one_click(page):
    frame = survey()
    frame.loc[3, "a"] = -999
    assert "needs an answer" in page.upload(as_csv(frame)).text
    page.press("means missing")
    assert np.isnan(page.workspace.table.values[3, 0])
    assert "needs an answer" not in page.text


def test_a_column_with_a_stray_word_is_named_and_can_be_brought_back(page):
    frame = survey().astype({"a": object})
    frame.loc[3, "a"] = "broken"
    assert "“broken” in row 5" in page.upload(as_csv(frame)).text
    assert "6 measurements" in page.open("Data").set("Also read as numbers", ["a"]).text


def test_another_sheet_can_be_chosen(page):
    file = BytesIO()
    with pd.ExcelWriter(file) as book:
        survey(30).to_excel(book, sheet_name="first", index=False)
        survey(20).to_excel(book, sheet_name="second", index=False)
    assert "30 rows" in page.upload(file.getvalue(), "book.xlsx").text
    assert "book.xlsx 20 rows" in page.set("Sheet", "second").text


def test_a_questionnaire_opens_on_its_ratings_and_the_rest_can_be_brought_back(page):
    items = survey()[list("abcdef")].rank(pct=True).mul(5).apply(np.ceil)
    page.upload(as_csv(items.assign(Duration=survey()["f"].mul(60).round())))
    assert "6 of 7 measurements Left out as background: “Duration”" in page.text
    assert "150 rows, 7 measurements" in page.set("Leave out", []).text


def test_pasted_cells_are_read_and_bad_ones_stay_in_their_box(page):
    page.set("Cells copied", "just words").press("Read these cells")
    assert page.widget("Cells copied").value == "just words"
    page.set("Cells copied", survey(20).to_csv(sep="\t", index=False)).press("Read these cells")
    assert "20 rows, 6 measurements" in page.text


def test_a_matrix_gives_the_fit_of_its_rows_once_n_is_known(page):
    x = survey()[list("abcdef")]
    page.upload(as_csv(x)).set("Model", "FA").open("Fit")
    statistic = page.text.partition("Exact fit ")[2].partition(" Log-likelihood")[0]
    assert statistic.startswith("χ²(4)")
    assert "needs n" in page.upload(x.corr().to_csv().encode()).set("Model", "FA").text
    assert statistic in page.set("n, the rows", 150).open("Fit").text
    for tab in ("Loadings", "How many?", "Download", "Data"):
        page.open(tab)
    assert "6 rows, 6 measurements" in page.set("A symmetric table", False).text


def test_too_few_columns_is_one_sentence_and_can_be_undone(page):
    assert "two columns of numbers or more" in page.set("Use only", ["ash"]).text
    assert "Fitted to 178 rows" in page.set("Use only", ["ash", "hue"]).text
