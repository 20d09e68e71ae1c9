"""The page, in a real browser."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

import knightfast as kf

from support import require

RUY_LOPEZ = "r1b2rk1/2q1bppp/p2p1n2/npp1p3/3PP3/2P2N1P/PPB2PP1/RNBQR1K1 w - - 1 12"

expect.set_options(timeout=30_000)  # only a failure waits this long


@pytest.fixture(scope="module")
def context():
    chromium = require("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser.new_context()
        browser.close()


@pytest.fixture
def page(context):
    """A new page, whose script must not fail."""
    failures = []
    with context.new_page() as page:
        page.on("pageerror", lambda error: failures.append(error))
        yield page
    assert failures == []


@pytest.fixture
def visit(page, address):
    def visit(**boxes):
        page.goto(address + (f"?{urlencode(boxes)}" if boxes else ""))
        expect(page.locator("#squares button")).to_have_count(64)

    return visit


def square(page, name):
    return page.locator(f"[data-square={name}]")


def expect_route(page, path):
    expect(page.locator("#detail")).to_have_text(" → ".join(path))
    expect(page.locator("#picture title")).to_have_text("Knight route: " + " ".join(path))


def test_it_opens_on_an_example_and_fetches_nothing_from_elsewhere(page, visit, address):
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    visit()
    expect_route(page, kf.path("g2", "a8"))
    expect(page.locator("#headline")).to_have_text("4 moves")
    expect(page.locator("#place")).to_have_text("Route 1 of 6")
    expect(page.locator("#colours")).to_have_text("g2 is light, a8 is light")
    expect(square(page, "h1")).to_have_accessible_name("h1, 4 moves away")
    assert all(url.startswith(address) for url in requests)
    assert complaints == []


def test_clicks_set_the_start_the_end_and_blockers(page, visit):
    visit()
    square(page, "a1").click()
    square(page, "b2").click()
    expect_route(page, kf.path("a1", "b2"))
    page.get_by_role("radio", name="blocked").check()
    square(page, "b3").click()
    square(page, "c2").click()
    expect(page.locator("#headline")).to_have_text("Unreachable")
    square(page, "c2").click()
    expect_route(page, kf.path("a1", "b2", blocked="b3"))
    page.get_by_role("button", name="Clear all").click()
    expect(page.locator("#headline")).to_have_text("Choose a start")
    page.reload()
    expect(page.locator("#headline")).to_have_text("Choose a start")


def test_clicks_that_outrun_the_server_all_count(page, visit):
    visit(start="a1", end="h8", blocked="0x6")
    page.get_by_role("radio", name="blocked").check()
    page.evaluate(
        "names => names.forEach(name => document.querySelector(`[data-square=${name}]`).click())",
        ["d4", "b1", "e5", "f6", "e5"],
    )
    expect(page.locator("#blocked")).to_have_value("c1 d4 f6")


def test_stepping_goes_round_and_the_address_holds_it_all(page, visit):
    visit(start="g2", end="a8")
    page.get_by_label("Heat map").check()
    page.get_by_label("Previous route").click()
    expect(page.locator("#place")).to_have_text("Route 6 of 6")
    for _ in range(3):
        page.get_by_label("Next route").click()
    expect(page.locator("#place")).to_have_text("Route 3 of 6")
    picture = page.inner_html("#picture")
    page.goto(page.url)
    expect(page.locator("#place")).to_have_text("Route 3 of 6")
    assert page.inner_html("#picture") == picture
    page.fill("#end", "h8")
    expect_route(page, kf.path("g2", "h8"))


def test_a_pasted_position(page, visit):
    position = kf.Position(RUY_LOPEZ)
    visit()
    page.fill("#fen", RUY_LOPEZ)
    page.fill("#end", "f5")
    expect_route(page, position.path("f5"))
    expect(page.locator("#blocked")).to_be_disabled()
    square(page, "b1").click()
    page.select_option("#avoid", "pawns")
    expect_route(page, ["b1", "d2", "f1", "e3", "f5"])
    page.goto(page.url)
    expect_route(page, ["b1", "d2", "f1", "e3", "f5"])
    page.select_option("#avoid", "attacked")
    expect(page.locator("#headline")).to_have_text("Unreachable")


def test_the_keyboard_alone(page, visit):
    def press(keys):
        for key in keys.split():
            page.keyboard.press(key)

    visit(start="")
    press("Tab g 2 Tab a 8 Enter")
    expect_route(page, kf.path("g2", "a8"))
    press("Tab Tab ArrowUp ArrowLeft ArrowRight Enter ArrowDown ArrowDown ArrowRight Space")
    expect_route(page, ["b8", "c6"])
    expect(square(page, "c6")).to_be_focused()
    press("Shift+Tab ArrowRight Tab Enter")
    expect(square(page, "c6")).to_have_accessible_name("c6, end, blocked")
    press("Tab")
    expect(page.get_by_label("Heat map")).to_be_focused()


@pytest.mark.parametrize(("width", "flip"), [(320, ""), (1280, "1")])
def test_it_fits_and_the_buttons_lie_on_their_squares(page, visit, width, flip):
    page.set_viewport_size({"width": width, "height": 700})
    visit(start="b1", end="b8", blocked="0x915c1cfcdc9c1c41", flip=flip)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    for name, step in (("b8", "33"), ("h1", "10")):
        button = square(page, name).bounding_box()
        number = page.locator("#picture").get_by_text(step, exact=True).bounding_box()
        assert button["width"] > 30
        for edge, extent in (("x", "width"), ("y", "height")):
            centres = [box[edge] + box[extent] / 2 for box in (button, number)]
            assert centres[0] == pytest.approx(centres[1], abs=3)


def test_bad_input_stays_text_beside_its_box(page, visit):
    markup = "<b>bold</b>"
    visit(start=markup, end="a8")
    for box, good in (("start", "g2"), ("end", "a8"), ("blocked", ""), ("fen", "")):
        page.fill(f"#{box}", markup)
        expect(page.locator(f"#{box}-error")).to_contain_text(markup)
        expect(page.locator(f"#{box}")).to_have_attribute("aria-invalid", "true")
        assert page.locator("b").count() == 0
        page.fill(f"#{box}", good)
        expect(page.locator(f"#{box}-error")).to_be_empty()
    expect_route(page, kf.path("g2", "a8"))


def test_an_oversized_question_is_refused_in_words(page, visit):
    visit()
    page.fill("#blocked", "♞" * 900)
    expect(page.locator("#detail")).to_contain_text("too long")
    page.fill("#blocked", "")
    expect_route(page, kf.path("g2", "a8"))


def test_it_says_when_the_server_has_gone(page, serving):
    with serving() as (_, url):
        page.goto(url)
        expect(page.locator("#headline")).to_have_text("4 moves")
    page.fill("#end", "h8")
    expect(page.locator("#detail")).to_contain_text("cannot be reached")
