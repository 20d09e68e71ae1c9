"""The page, in a real browser."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

import knightfast as kf

from support import require

RUY_LOPEZ = "r1b2rk1/2q1bppp/p2p1n2/npp1p3/3PP3/2P2N1P/PPB2PP1/RNBQR1K1 w - - 1 12"
SICILIAN = "r1bq1rk1/pp2bppp/3p1n2/4p3/4P3/1N6/PPP1BPPP/R1BQ1RK1 w"
GAME = """[White "<b>Ann</b>"]
[Black "Bob"]

1. e4 {<b>good</b>} e5 2. Nc3 Qf6 3. Nd5 Qg6 4. d3 a6 5. Nxc7+ Kd8 *"""

expect.set_options(timeout=30_000)  # only a failure waits this long


@pytest.fixture(scope="module")
def context():
    chromium = require("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser.new_context(has_touch=True)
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


def centre(page, name):
    box = square(page, name).bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def drag_by_mouse(page, start, end):
    page.mouse.move(**centre(page, start))
    page.mouse.down()
    page.mouse.move(**centre(page, end), steps=2)
    page.mouse.up()


def drag_by_finger(page, start, end):
    screen = page.context.new_cdp_session(page)
    touches = {"Start": [centre(page, start)], "Move": [centre(page, end)], "End": []}
    for kind, points in touches.items():
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def expect_headline(page, text):
    expect(page.locator("#headline")).to_have_text(text)


def expect_route(page, path):
    expect(page.locator("#detail")).to_have_text(" → ".join(path))
    expect(page.locator("#picture title")).to_have_text("Knight route: " + " ".join(path))


def test_it_opens_on_an_example_and_fetches_nothing_from_elsewhere(page, visit, address):
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    visit()
    expect_route(page, kf.path("g2", "a8"))
    expect_headline(page, "4 moves")
    expect(page.locator("#place")).to_have_text("Route 1 of 6")
    expect(page.locator("#colours")).to_have_text("g2 is light, a8 is light")
    expect(square(page, "h1")).to_have_accessible_name("h1")
    page.get_by_label("Heat map").check()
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
    expect_headline(page, "Unreachable")
    square(page, "c2").click()
    expect_route(page, kf.path("a1", "b2", blocked="b3"))
    page.get_by_role("button", name="Clear all").click()
    expect_headline(page, "Choose a start")
    page.reload()
    expect_headline(page, "Choose a start")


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
    expect_headline(page, "Unreachable")


def test_a_defended_square_is_open_to_a_knight_that_avoids_only_losses(page, visit):
    visit()
    page.fill("#fen", SICILIAN)
    square(page, "d5").click()
    page.select_option("#avoid", "attacked")
    expect(page.locator("#detail")).to_contain_text("d5 is attacked by the knight on f6")
    page.select_option("#avoid", "losing")
    expect_route(page, ["b3", "d2", "b1", "c3", "d5"])


def test_a_fork(page, visit):
    visit(fen="r3k3/8/8/8/8/2N5/8/4K3 w")
    page.get_by_role("button", name="fork").click()
    expect_route(page, ["c3", "b5", "c7"])
    expect(page.locator("#targets")).to_have_text("Target square: c7")


def test_the_keyboard_alone(page, visit):
    visit(start="")
    press(page, "Tab g 2 Tab a 8 Enter")
    expect_route(page, kf.path("g2", "a8"))
    press(page, "Tab Tab ArrowUp ArrowLeft ArrowRight Enter ArrowDown ArrowDown ArrowRight Space")
    expect_route(page, ["b8", "c6"])
    expect(square(page, "c6")).to_be_focused()
    press(page, "Shift+Tab ArrowRight Tab Enter")
    expect(square(page, "c6")).to_have_accessible_name("c6, end, blocked")
    press(page, "Tab")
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
    page.fill("#fen", "1. e4 {" + "♞ " * 32_764 + "}")
    expect(page.locator("#turn")).to_have_text("Black to move")
    page.fill("#fen", "1. e4 {" + "a " * 32_765 + "}")
    expect(page.locator("#fen-error")).to_contain_text("over 65,536 characters")
    page.fill("#fen", "")
    page.fill("#start", "g2")
    page.fill("#blocked", "a1 " * 1500)
    expect(page.locator("#detail")).to_contain_text("over 4,096 characters")
    page.fill("#blocked", "")
    expect_route(page, kf.path("g2", "a8"))


def test_it_says_when_the_server_has_gone(page, serving):
    with serving() as (_, url):
        page.goto(url)
        expect_headline(page, "4 moves")
    page.fill("#end", "h8")
    expect(page.locator("#detail")).to_contain_text("cannot be reached")


def _stored():
    """Queries as the first version wrote them, each with what it showed."""
    route, distances = kf.path("g2", "a8"), kf.distance_map("g2")
    yield "start=g2&end=a8&heat=1", "4 moves", kf.draw(route, distances=distances)
    yield "start=g2&end=a8", "4 moves", kf.draw(route)
    yield "start=", "Choose a start", kf.draw()
    picture = kf.draw("a1 b3 d4", blocked="e5 h8", flipped=True)
    yield "start=a1&end=d4&flip=1&route=2&blocked=e5+h8", "2 moves", picture
    position = kf.Position(SICILIAN)
    picture = kf.draw(
        position.path("outpost", avoid="pawns"),
        position=position,
        blocked=position.blocked("b3", avoid="pawns"),
        distances=position.distance_map(avoid="pawns"),
    )
    yield f"end=outpost&heat=1&{urlencode({'fen': SICILIAN})}&avoid=pawns", "4 moves", picture


def test_stored_addresses_open_whole_and_show_what_they_showed(page, address):
    is_shown = """svg => document.querySelector("#picture svg").isEqualNode(
        new DOMParser().parseFromString(svg, "image/svg+xml").documentElement)"""
    for query, headline, picture in _stored():
        page.goto(f"{address}?{query}")
        expect_headline(page, headline)
        assert page.evaluate(is_shown, picture.svg), query
        assert page.evaluate("location.search") == f"?{query}"


@pytest.mark.parametrize(
    ("label", "fen", "end", "before", "after"),
    [
        ("may capture", "8/8/8/8/8/1p6/8/N7 w", "b3", "1 move", "Unreachable"),
        ("must be safe", "8/8/8/8/p7/8/8/N7 w", "b3", "Unreachable", "1 move"),
        ("pins and checks", "k3r3/8/8/8/8/8/4N3/4K3 w", "c3", "Unreachable", "1 move"),
    ],
    ids=["capture", "safe_end", "legal"],
)
def test_a_rule_is_on_until_it_is_switched_off(page, visit, label, fen, end, before, after):
    visit(fen=fen, end=end, avoid="pawns")
    expect_headline(page, before)
    page.get_by_label(label).uncheck()
    expect_headline(page, after)
    page.reload()
    expect_headline(page, after)
    expect(page.get_by_label(label)).not_to_be_checked()


def test_back_and_forward_go_by_questions_and_not_by_keystrokes(page, visit):
    visit()
    page.locator("#end").select_text()
    for keys, end in (("h 8", "h8"), ("Backspace Backspace b 1", "b1")):
        press(page, keys)
        expect_route(page, kf.path("g2", end))
    square(page, "a1").click()
    expect_route(page, kf.path("a1", "b1"))
    for end in ("b1", "h8", "a8"):
        page.go_back()
        expect_route(page, kf.path("g2", end))
        expect(page.locator("#end")).to_have_value(end)
    page.go_forward()
    expect_route(page, kf.path("g2", "h8"))
    page.go_back()
    expect_route(page, kf.path("g2", "a8"))
    page.go_back()
    expect(page).to_have_url("about:blank")


def test_a_late_answer_does_not_undo_back(page, visit):
    visit()
    page.fill("#end", "h8")
    expect_route(page, kf.path("g2", "h8"))
    held = []
    page.route("**/answer?*end=b1", lambda route: held.append(route))
    with page.expect_request("**/answer?*end=b1"):
        page.fill("#end", "b1")
    page.go_back()
    held[0].continue_()
    expect_route(page, kf.path("g2", "a8"))
    page.go_forward()
    expect_route(page, kf.path("g2", "h8"))


@pytest.mark.parametrize("drag", [drag_by_mouse, drag_by_finger])
def test_dragging_moves_the_start_or_asks_for_a_knights_way(page, visit, drag):
    page.set_viewport_size({"width": 360, "height": 700})
    visit(start="g2", end="a8", flip="1")
    drag(page, "g2", "c5")
    expect_route(page, kf.path("c5", "a8"))
    page.fill("#fen", SICILIAN)
    expect(square(page, "f6")).to_have_accessible_name("f6, black knight")
    page.locator("#board").scroll_into_view_if_needed()
    drag(page, "f6", "c5")
    expect_route(page, ["f6", "d7", "c5"])


def test_a_dragged_knight_follows_the_pointer_and_may_be_put_back(page, visit):
    visit()
    knight = page.locator("#picture g")
    home, start = knight.bounding_box(), centre(page, "g2")
    for release in ({"x": 5, "y": 5}, start):
        page.mouse.move(**start)
        page.mouse.down()
        page.mouse.move(start["x"] - 100, start["y"])
        assert knight.bounding_box()["x"] == pytest.approx(home["x"] - 100, abs=1)
        page.mouse.move(**release)
        page.mouse.up()
        assert knight.bounding_box() == home
    square(page, "b1").click()  # the first click, or it would set the end
    expect_route(page, kf.path("b1", "a8"))


def test_practice_hides_the_answer_and_judges_the_users_route(page, visit):
    visit(start="a1", end="d4", heat="1")
    page.get_by_label("Practice").check()
    expect_headline(page, "Your move")
    expect(page.locator("#stepper")).to_be_hidden()
    expect(square(page, "b3")).to_have_accessible_name("b3")
    square(page, "b2").click()
    expect(page.locator("#objection")).to_have_text("a1 to b2 is not a knight's move.")
    drag_by_finger(page, "a1", "b3")
    expect_headline(page, "1 move so far")
    for name in ("a1", "c2", "d4"):
        square(page, name).click()
    expect_headline(page, "Not the shortest")
    page.get_by_role("button", name="Undo").click()
    expect_headline(page, "3 moves so far")
    page.get_by_role("button", name="Start again").click()
    expect_headline(page, "Your move")
    drag_by_mouse(page, "a1", "c2")
    square(page, "d4").click()
    expect_headline(page, "A shortest route")
    page.go_back()
    expect_headline(page, "1 move so far")
    page.get_by_role("button", name="Show answer").click()
    expect_route(page, kf.path("a1", "d4"))


def test_practice_by_keyboard_from_an_address(page, visit):
    visit(start="b8", end="c6", practice="1", walk="<b>bold</b>")
    expect(page.locator("#objection")).to_contain_text("<b>bold</b>")
    press(page, "Tab Tab Tab Tab ArrowDown ArrowDown ArrowRight ArrowRight Enter")
    expect_headline(page, "A shortest route")
    press(page, "Tab Tab Tab Tab Tab Tab Enter")
    expect_route(page, ["b8", "c6"])
    expect(page.get_by_label("Practice")).to_be_focused()


def test_a_pasted_game_is_stepped_through_and_reopened(page, visit):
    visit()
    page.fill("#fen", GAME)
    page.get_by_role("button", name="fork").click()
    expect(page.locator("#moves .played")).to_have_text("5. Nxc7+ ✓")
    page.get_by_role("button", name="4. d3, missed d5→c7").click()
    page.select_option("#avoid", "losing")
    expect_route(page, ["d5", "c7"])
    press(page, "ArrowRight")
    expect(page.locator("#turn")).to_have_text("Black to move")
    expect(page.locator("#moves [aria-current=true]")).to_be_focused()
    page.get_by_label("Next move").click()
    page.wait_for_url("**ply=8*")
    assert "good" not in page.url
    page.reload()
    expect_route(page, ["d5", "c7"])
    expect(page.locator("#moves [aria-current=true]")).to_have_text("5. Nxc7+ ✓")
    expect(page.locator("#players")).to_have_text("<b>Ann</b> \N{EN DASH} Bob")
    assert page.locator("b").count() == 0
    square(page, "f4").click()
    press(page, "ArrowLeft ArrowLeft ArrowLeft ArrowLeft")
    page.wait_for_url("**end=f4*ply=4*")


def test_a_dropped_file_is_read_and_its_picture_saved(page, visit):
    visit(end="f3")
    drop = """text => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "game.pgn"));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }"""
    page.evaluate(drop, "1. e4 e5")
    expect_route(page, ["g1", "f3"])
    with page.expect_download() as download:
        page.get_by_role("link", name="Save picture").click()
    position = kf.Position("startpos", moves="e4 e5")
    assert download.value.path().read_text("utf-8") == kf.draw("g1 f3", position=position).svg


def test_a_refusal_is_in_view_on_a_phone(page, visit):
    page.set_viewport_size({"width": 360, "height": 560})
    visit(fen=SICILIAN, end="d5", avoid="losing", practice="1")
    square(page, "d4").click()
    expect(page.locator("#objection")).to_contain_text("the pawn on e5")
    expect(page.locator("#objection")).to_be_in_viewport(ratio=1)


def test_an_exercise_without_a_route_stays(page, visit):
    visit(fen=SICILIAN, end="d5", avoid="attacked", practice="1")
    square(page, "d2").click()
    drag_by_mouse(page, "b3", "d2")
    page.get_by_label("Black's view").check()
    page.wait_for_url("**flip=1*")
    expect(page.locator("#end")).to_have_value("d5")
