"""The stage under a visitor's hand."""

import io

import pytest
from PIL import Image

from tests.support.browser import PHONE, drag, link_of, readout, settle

CAMERA = "document.querySelector('.graph')._fullLayout.scene._scene.getCamera().eye"


def painted(page):
    return int(page.locator("[data-stage]").get_attribute("data-painted"))


def test_the_picture_follows_a_drag_and_the_link_reopens_it(visit):
    page = visit("pca-best-line?seed=4")
    before, lost = painted(page), readout(page, "Lost")
    page.locator("[data-handle=p24]").hover()
    page.mouse.down()
    page.mouse.move(200, 200, steps=6)
    page.wait_for_function(f"document.querySelector('[data-stage]').dataset.painted > {before}")
    page.mouse.move(150, 230, steps=20)
    page.mouse.up()
    settle(page)
    assert readout(page, "Lost") != lost
    box = page.locator("[data-handle=p24]").bounding_box()
    assert (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) == pytest.approx(
        (150, 230), abs=3
    )

    drag(page, page.locator("[data-handle=angle]").first, -80, -120)
    other = visit(link_of(page))
    assert other.locator(".caption").inner_text() == page.locator(".caption").inner_text()
    assert other.locator("[data-handle=p24]").bounding_box() == pytest.approx(box, abs=1)


def test_keyboard_alone_moves_a_handle_and_resets(visit):
    page = visit("")
    formula = page.locator(".formula").inner_text()
    while page.evaluate("document.activeElement.dataset.handle") != "w1":
        page.keyboard.press("Tab")
    page.keyboard.press("Shift+ArrowUp")
    settle(page)
    assert page.locator(".formula").inner_text() != formula
    page.keyboard.press("r")
    settle(page)
    assert page.locator(".formula").inner_text() == formula


def test_a_finger_drags_a_handle_without_scrolling_the_page(visit):
    page = visit("", **PHONE)
    box = page.locator("[data-handle=w1]").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    screen = page.context.new_cdp_session(page)
    for kind, rise in [("Start", 0), ("Move", 25), ("Move", 50), ("End", None)]:
        fingers = [] if rise is None else [{"x": x, "y": y - rise}]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    settle(page)
    assert "w1=" in link_of(page)
    assert page.evaluate("document.querySelector('.stMain').scrollTop") == 0


def test_em_steps_plays_and_rewinds_without_the_server(visit):
    page = visit("fa-em")
    page.get_by_role("button", name="Rewind").click()
    page.context.set_offline(True)
    scrubber, captions = page.locator("input[data-control=step]"), []
    for _ in range(3):
        captions.append(page.locator(".caption").inner_text())
        page.keyboard.press(".")
    assert len(set(captions)) == 3
    assert scrubber.input_value() == "3"
    page.keyboard.press("p")
    page.wait_for_function("document.querySelector('input[data-control=step]').value > 4")
    page.get_by_role("button", name="Rewind").click()
    assert page.locator(".caption").inner_text() == captions[0]


def test_the_camera_is_kept_across_a_change(visit):
    page = visit("pca-3d")
    first = page.evaluate(CAMERA)
    drag(page, page.locator(".graph"), 120, 40)
    page.wait_for_timeout(400)  # Plotly eases the last of a turn
    turned = page.evaluate(CAMERA)
    assert turned != pytest.approx(first, abs=0.1)
    page.get_by_role("button", name="Cigar").click()
    page.locator("input[data-control=flat]").press("End")
    settle(page)
    assert page.evaluate(CAMERA) == pytest.approx(turned, abs=0.05)


def test_nonsense_in_a_link_opens_the_defaults_and_says_so(visit):
    page = visit("pca-best-line?angle=banana&<b>x</b>=1&seed=-3")
    assert "made no sense (angle, <b>x</b>, seed)" in page.locator(".problem").inner_text()
    assert readout(page, "Lost") == readout(visit("pca-best-line"), "Lost")


def test_a_students_number_picks_their_problem(visit):
    page = visit("pca-best-line")
    page.get_by_label("Your number").fill("20270104")
    settle(page)
    assert readout(page, "Score") == readout(visit("pca-best-line?seed=20270104"), "Score")
    page.get_by_role("button", name="Turn to the best line").click()
    page.get_by_text("100.0%").wait_for()


def test_back_returns_to_the_picture_as_it_was_left(visit):
    page = visit("pca-best-line")
    page.locator("input[data-control=angle]").fill("77")
    page.locator(".menu [rel=prev]").click()
    page.get_by_text("Follow the recipe").wait_for()
    page.go_back()
    page.get_by_text("At 77°").wait_for()
    assert link_of(page) == "pca-best-line?angle=77"


def test_reduced_motion_jumps_instead_of_gliding(visit):
    page = visit("pca-best-line", reduced_motion="reduce")
    before = painted(page)
    page.get_by_role("button", name="Turn to the best line").click()
    assert readout(page, "Score") == "100.0%"
    assert painted(page) == before + 1


def test_a_saved_picture_holds_both_kinds_of_panel(visit):
    page = visit("pca-3d")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save picture").click()
    picture = Image.open(io.BytesIO(saved.value.path().read_bytes()))
    assert saved.value.suggested_filename == "pca-3d.png"
    assert picture.width > 2 * page.locator(".picture").bounding_box()["width"]
    for left in (0, picture.width * 2 // 3):
        part = picture.crop((left, 100, left + picture.width // 3, picture.height))
        assert part.entropy() > 2.2  # blank paper, in four channels, has 2
