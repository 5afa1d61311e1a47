import pandas as pd
from playwright.sync_api import expect

from tests.support.browser import PHONE, settle
from tests.support.tables import ODD_TEXTS, as_csv, odd_survey, survey

expect.set_options(timeout=30_000)


def upload(page, data, name="survey.csv"):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.locator(".opened, .st-key-table-problem").filter(has_text=name)).to_be_visible()
    settle(page)


def download(page, label, path):
    with page.expect_download() as waiting:
        page.get_by_role("button", name=label).click()
    waiting.value.save_as(path)
    return path


def test_upload_to_report_with_odd_text(visit, tmp_path):
    page = visit("your-table")
    upload(page, as_csv(odd_survey()), "<b>x<b>.csv")
    expect(page.locator(".legendtext")).to_have_text(sorted(ODD_TEXTS))
    assert "?" not in page.url

    page.get_by_role("combobox", name="Colour by").click()
    for text in ODD_TEXTS:
        expect(page.get_by_role("option", name=text, exact=True)).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("tab", name="Loadings").click()
    expect(page.locator(".ytick text")).to_have_text(list(ODD_TEXTS))

    page.get_by_role("tab", name="Download").click()
    scores = pd.read_csv(download(page, "Scores (CSV)", tmp_path / "scores.csv"))
    assert scores["name"].equals(odd_survey()["name"])
    report = download(page, "Report (HTML)", tmp_path / "report.html")
    page.goto(report.as_uri())
    expect(page.locator("h1")).to_contain_text("<b>x<b>.csv")
    expect(page.locator("[data-figure]").first.locator(".legendtext")).to_have_text(
        sorted(ODD_TEXTS)
    )
    with page.expect_download() as waiting:
        page.locator("[data-figure]").first.hover()
        page.locator(".modebar-btn[data-title^=Download]").first.click()
    assert waiting.value.path().read_text(encoding="utf-8").startswith("<svg")


def test_a_sheets_name_stays_text_on_its_button(visit, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"notes": ["none", "at all"]}).to_excel(book, sheet_name="notes", index=False)
        survey(2).to_excel(book, sheet_name="$a$ _b_ `c` <b>", index=False)
    page = visit("your-table", **PHONE)
    upload(page, (tmp_path / "book.xlsx").read_bytes(), "book.xlsx")
    page.get_by_role("button", name="Read the sheet $a$ _b_ `c` <b>", exact=True).click()
    expect(page.locator(".opened")).to_contain_text("2 rows")
    assert page.locator(".stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_the_analysis_survives_a_failed_upload_and_a_lesson(visit):
    page = visit("your-table")
    upload(page, as_csv(survey()))
    page.locator(".st-key-table-model").get_by_text("FA", exact=True).click()
    expect(page.locator(".caption")).to_contain_text("2 factors")
    page.get_by_role("tab", name="Loadings").click()
    page.get_by_role("button", name="Path diagram").click()
    expect(page.locator(".caption")).to_contain_text("Lines are loadings")
    upload(page, b"", "empty.csv")

    page.locator(".readings a[href$=fa-rotation]").click()
    expect(page.locator(".opened")).to_have_count(0)
    settle(page)
    page.go_back()
    expect(page.locator(".opened")).to_contain_text("survey.csv")
    expect(page.locator(".caption")).to_contain_text("varimax rotation. Lines are loadings")
