"""The labelling page saves the label that the rater chose, and no other."""

import threading
from contextlib import contextmanager

import pytest
import uvicorn
from playwright.sync_api import expect

from driftsim.annotation import store
from driftsim.annotation.questions import Question, load_questions
from driftsim.annotation.sampling import sample_of
from driftsim.server.hosting import listening
from driftsim.server.labelling import labelling_app
from tests.conftest import SCREENS, assert_fits_and_is_dark

pytestmark = [SCREENS, pytest.mark.slow]
TOKEN = "a+b/c="
SCALES = [
    Question(name="tone", text="Tone?", choices=["-2", "-1", "0", "1", "2"]),
    Question(name="score", text="Score?", choices=list(map(str, range(11)))),
]


@pytest.fixture
def labelling(browser, screen, tmp_path):
    """From questions to a function that opens a tab, and one that gives the labels that are on the disk."""
    with browser.new_context(viewport=screen, color_scheme="dark") as context:

        def tab(url):
            (page := context.new_page()).goto(url)
            page.fill("#name", "ana")
            page.keyboard.press("Enter")
            return page

        def saved(page):
            expect(page.locator("#status")).to_have_text("All saved", timeout=10_000)
            return {f"{label.item} {label.question}": label.label for label in store.read_labels(tmp_path)}

        @contextmanager
        def serve(questions, items=3):
            shown = [
                store.Item(id=f"d{n}", turns=(("user", f"Request {n}."), *[("agent", "Hm.")] * 12))
                for n in range(items)
            ]
            (tmp_path / store.SAMPLE).write_text(sample_of(questions, shown).model_dump_json())
            server = uvicorn.Server(uvicorn.Config(labelling_app(tmp_path, TOKEN), log_level="error"))
            with listening("127.0.0.1", 0, TOKEN) as socket:
                (thread := threading.Thread(target=server.run, args=([socket],), daemon=True)).start()
                url = f"http://127.0.0.1:{socket.getsockname()[1]}/"

                def ready(address=f"#token={TOKEN}"):
                    page = tab(url + address)
                    return page.wait_for_selector("fieldset") and page if address else page

                try:
                    yield ready, saved
                finally:
                    server.should_exit = server.force_exit = True
                    thread.join()

        yield serve


def test_a_double_click_gives_one_answer_on_every_button(labelling):
    with labelling(questions := load_questions([])) as (open_tab, saved):
        page = open_tab()
        assert_fits_and_is_dark(page)
        for button, (question, choice) in zip(
            page.locator("fieldset button").all(), ((q.name, one) for q in questions for one in q.choices), strict=True
        ):
            button.dblclick()
            assert saved(page) == {f"d0 {question}": choice}
            page.keyboard.press("u")


def test_a_double_click_on_the_last_answer_leaves_the_next_dialogue_alone(labelling):
    with labelling(load_questions(["understood"])) as (open_tab, saved):
        (page := open_tab()).locator("fieldset button").first.dblclick()
        assert saved(page) == {"d0 understood": "yes"}


def test_numbers_stand_in_order_and_each_is_its_own_key(labelling):
    with labelling(SCALES) as (open_tab, saved):
        page = open_tab()
        assert page.locator("fieldset").first.locator("button").all_inner_texts() == ["-2", "-1", "0", "1", "2"]
        page.keyboard.type("-27" + "010" + "21")
        expect(page.locator("#count")).to_contain_text("All done")
        assert list(saved(page).values()) == ["-2", "7", "0", "10", "2", "1"]


def test_the_next_dialogue_starts_on_the_screen(labelling):
    with labelling(load_questions([])) as (open_tab, _):
        page = open_tab()
        for box in page.locator("fieldset").all():
            box.locator("button").first.click()
        expect(page.get_by_text("Request 1.")).to_be_in_viewport()


def test_going_back_and_typing_two_answers_changes_two_questions(labelling):
    with labelling(SCALES) as (open_tab, saved):
        page = open_tab()
        page.keyboard.type("05")
        page.keyboard.press("ArrowLeft")
        page.keyboard.type("29")
        assert saved(page) == {"d0 tone": "2", "d0 score": "9"}


def test_enter_answers_and_the_focus_goes_on_to_the_next_question(labelling):
    with labelling(SCALES) as (open_tab, saved):
        (page := open_tab()).locator("fieldset button").first.focus()
        for key in ("Enter", "Tab", "Tab", "Enter"):
            page.keyboard.press(key)
        assert saved(page) == {"d0 tone": "-2", "d0 score": "1"}
        expect(page.locator("fieldset").first).to_be_focused()


def test_undo_in_a_stale_tab_keeps_the_other_tabs_label(labelling):
    with labelling(SCALES) as (open_tab, saved):
        (first := open_tab()).keyboard.type("0")
        saved(first)
        (second := open_tab()).locator("fieldset button").first.click()
        saved(second)
        first.keyboard.press("u")
        expect(first.locator("#notice")).to_contain_text("changed in another tab")
        assert saved(first) == {"d0 tone": "-2"}
        expect(first.locator("[aria-pressed=true]")).to_have_text("-2")


@pytest.mark.parametrize("trouble", ["down", "hung"])
def test_it_says_when_labels_are_not_saved(labelling, trouble):
    with labelling(SCALES, items=1) as (open_tab, saved):
        saved(page := open_tab())
        page.route("**/api/**", lambda route: route.abort() if trouble == "down" else None)
        if trouble == "down":
            expect(page.locator("#status")).to_contain_text("Not connected")
        page.keyboard.type("05")
        expect(page.locator("#status")).to_contain_text("2 not saved yet", timeout=10_000)
        assert "All done" not in page.inner_text("#count")
        page.unroute("**/api/**")
        assert saved(page) == {"d0 tone": "0", "d0 score": "5"}
        expect(page.locator("#count")).to_contain_text("All done")


def test_adding_the_token_needs_no_reload(labelling):
    with labelling(SCALES) as (open_tab, _):
        expect((page := open_tab("")).locator("#status")).to_contain_text("#token=TOKEN")
        page.evaluate("(token) => { location.hash = `token=${token}`; }", TOKEN)
        expect(page.get_by_text("Request 0.")).to_be_visible()
