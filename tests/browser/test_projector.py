"""Teaching with a clicker."""

from playwright.sync_api import expect

from latent_lab.course import BY_ADDRESS
from latent_lab.lesson import read_lesson
from tests.support.browser import link_of, settle


def test_a_clicker_goes_through_predict_reveal_and_next(visit):
    page = visit("pca-best-line")
    page.get_by_role("button", name="Projector").click()
    slider = page.locator("input[data-control=angle]")
    slider.focus()  # Page Down would move a slider
    prediction, reason = page.locator(".prediction"), page.locator(".reason").first
    expect(prediction).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(prediction).to_be_in_viewport()
    expect(reason).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(reason).to_be_in_viewport()
    page.keyboard.press("PageUp")
    expect(reason).to_be_hidden()
    page.keyboard.press("Escape")
    expect(prediction).to_be_hidden()
    assert link_of(page) == "pca-best-line?present=1"

    for _ in range(3):
        page.keyboard.press("PageDown")
    page.get_by_text(read_lesson(BY_ADDRESS["pca-3d"].prose).question).wait_for()
    settle(page)
    assert link_of(page) == "pca-3d?present=1"
    expect(prediction).to_be_hidden()


def test_an_answer_is_revealed_only_after_a_commitment(visit):
    page = visit("pca-best-line")
    expect(page.locator(".reason").first).to_be_hidden()
    page.locator(".prediction [data-right='0'] button").first.click()
    expect(page.get_by_text("Right.")).to_be_visible()
    expect(page.locator(".fold[open] .katex").first).to_be_visible()


def test_share_and_the_list_of_keys(visit, server):
    page = visit("pca-best-line?present=1&seed=5")
    page.locator("input[data-control=angle]").fill("40")
    page.keyboard.press("s")
    expect(page.get_by_label("Link", exact=True)).to_have_value(
        f"{server.url}/pca-best-line?seed=5&angle=40"
    )
    expect(page.locator(".advice")).to_contain_text("--host 0.0.0.0")
    page.keyboard.press("Escape")
    page.keyboard.press("?")
    expect(page.get_by_text("Play or pause")).to_be_visible()


def test_moving_on_in_the_middle_of_a_request_opens_the_next_page(visit):
    page = visit("ppca-generate?present=1")
    for address in ("ppca-fit", "ppca-subspace", "ppca-why-eigenvectors"):
        page.evaluate(
            """() => ['n', 'r', 'PageDown', 'PageDown', 'PageDown'].forEach((key) =>
                document.body.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true})))"""
        )
        page.wait_for_selector(f".st-key-below-{address} .neighbours", state="attached")
        settle(page)
    assert link_of(page) == "ppca-why-eigenvectors?present=1"
