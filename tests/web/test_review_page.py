import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack

import httpx
import pytest
from playwright.sync_api import expect

from sfdetect import Project
from sfdetect.model.storage import load_card
from sfdetect.project.speaker_words import WordVerdict, read_words
from sfdetect.speaker.answers import AnswerStore
from sfdetect.speaker.words import record_words
from sfdetect.text.private import mask_contacts
from sfdetect.web.server import Server

PHONE = {"width": 360, "height": 640}


@pytest.fixture
def project(demo_copy):
    return Project(demo_copy)


@pytest.fixture
def serve(project):
    """Start a server, on the given messages or else the demo's, and give its link."""
    with ExitStack() as stack:

        def start(*texts):
            if texts:
                rows = "\n".join(json.dumps({"text": text}) for text in texts)
                project.path("own.jsonl").write_text(rows, encoding="utf-8")
                project.remember(None, texts=["own.jsonl"], country="")
            return stack.enter_context(Server(project.root, model="cnn").start()).links()[0]

        yield start


def ready(page):
    deadline = time.monotonic() + 60
    while page.get_attribute("main", "aria-busy") != "false":
        assert time.monotonic() < deadline
        time.sleep(0.03)
    return page


def press(page, *keys):
    for key in keys:
        ready(page).keyboard.press(key)
    ready(page)


def tap(page, name):
    ready(page).get_by_role("button", name=name).click()


def message(page):
    return ready(page).text_content("#text")


def answers(project):
    """By the text that the page shows."""
    return {mask_contacts(one.message.text): one for one in AnswerStore(project).answers()}


def skip_to(page, heading):
    for _ in range(6):
        if heading in ready(page).inner_text("h1:visible"):
            return
        tap(page, "Skip")
    pytest.fail(f"No question asks: {heading}")


def test_messages_are_answered_skipped_and_undone_by_key(page, serve, project):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(link := serve())
    first = message(page)
    press(page, "u", "y")
    second = message(page)
    press(page, "n", "2", "8", "1", "1", "Enter")
    third = message(page)
    press(page, "n", "n")
    fourth = message(page)
    press(page, "s")
    assert {text: (one.correct, one.types) for text, one in answers(project).items()} == {
        first: (True, None),
        second: (False, ("food", "water")),
        third: (False, None),
    }
    expect(page.locator("#count")).to_contain_text("3 saved")

    page.reload()
    press(page, "u")
    assert (message(page), len(answers(project))) == (fourth, 3)
    press(page, "u")
    assert (message(page), set(answers(project))) == (third, {first, second})
    press(page, "n", "Enter")
    assert (message(page), answers(project)[third].types) == (fourth, ())
    assert all(url.startswith(link.split("?")[0]) for url in asked)


def test_a_double_tap_answers_once_and_other_keyboards_work(page, serve, project):
    page.goto(serve())
    ready(page).get_by_role("button", name="Yes").dblclick(delay=40)
    ready(page).get_by_role("button", name="No").dblclick()
    assert len(answers(project)) == 1
    tap(page, "Back")
    ready(page).dispatch_event("body", "keydown", {"key": "غ", "code": "KeyY"})
    expect(page.locator("#count")).to_contain_text("2 saved")


def test_evidence_is_marked_and_a_message_stays_text(page, serve, project):
    text = "😭𞤀😭 Nou bezwen dlo pou nou bwè <img src=x onerror=alert(1)> &amp; 3712 3456"
    page.goto(serve(text))
    assert message(page) == text.replace("3712 3456", "•" * 9)
    marked = page.locator("#text mark").all_text_contents()
    assert "dlo" in marked and set(marked) <= set(text.split())
    assert page.locator("#text :not(mark)").count() == 0
    expect(page.locator("#suggested")).to_contain_text("Water")
    press(page, "y")
    expect(page.get_by_text("nothing more to ask")).to_be_visible()
    assert [one.message.text for one in answers(project).values()] == [text]


def test_any_script_and_length_fits_a_phone(page, serve):
    directions = {
        "RT: نحتاج إلى ماء للشرب في المخيم!": "rtl",
        "ኣብ መቐለ ዝስተ ማይ የብልናን።": "ltr",
        "x" * 400 + " Nou bezwen dlo." * 200: "ltr",
    }
    page.set_viewport_size(PHONE)
    page.goto(serve(*directions))
    while directions:
        expected = directions.pop(message(page))
        expect(page.locator("#text")).to_have_css("direction", expected)
        for leave in ("No", "None of these"):
            assert page.evaluate(
                "[...document.querySelectorAll('html, main, #text')]"
                ".every(node => node.scrollWidth <= node.clientWidth)"
            )
            for button in page.locator("button:visible").all():
                assert min(button.bounding_box()[side] for side in ("width", "height")) >= 48
            expect(page.get_by_role("button", name=leave).first).to_be_in_viewport(ratio=1)
            ready(page).get_by_role("button", name=leave, exact=True).click()


def test_words_are_given_explained_struck_and_undone(page, serve, project):
    page.goto(serve() + "#words")
    skip_to(page, "How do you say")
    english = page.text_content("#english")
    press(page, "Enter")
    expect(page.locator("#status")).to_contain_text("Not saved. Type a word")
    page.keyboard.type("sunny, ማይ")  # Its letters are keys for other steps.
    press(page, "Enter")
    given = [WordVerdict(english, "sunny"), WordVerdict(english, "ማይ")]
    assert read_words(project) == given

    skip_to(page, "mean in English")
    given.append(WordVerdict("kettle", page.text_content("#target")))
    assert page.locator("#example mark").count()
    page.keyboard.type("kettle")
    tap(page, "Save")

    skip_to(page, "mean the same")
    english, target = page.text_content("#english"), page.text_content("#target")
    record_words(project, [earlier := WordVerdict(english, target)])
    press(page, "n")
    page.keyboard.type("ladle")
    press(page, "Enter")
    struck = [WordVerdict(english, target, False), WordVerdict("ladle", target)]
    assert read_words(project) == given + struck
    tap(page, "Undo")
    assert ready(page).text_content("#target") == target
    assert read_words(project) == [*given, earlier]


def test_speakers_get_different_messages_and_a_request_counts_once(serve, project):
    with httpx.Client(base_url=(link := httpx.URL(serve())).join("/review/messages/")) as client:

        def post(step, speaker, **body):
            return client.post(step, params=link.params, json={"speaker": speaker, **body})

        keys = {name: post("next", name).json()["item"]["key"] for name in ("ana", "ben")}
        assert keys["ana"] != keys["ben"]
        assert post("answer", "ana", key=keys["ana"], correct=False, types=["x"]).status_code == 422
        for name, key in keys.items():
            replies = [post("answer", name, key=key, correct=True) for _ in range(2)]
            assert [reply.status_code for reply in replies] == [200, 409]
        assert [post("undo", "ana", key="").status_code for _ in range(2)] == [200, 409]
    assert AnswerStore(project).counts().by_speaker == {"ben": 1}


def test_an_answer_that_cannot_be_stored_is_not_confirmed(page, serve, project):
    page.goto(serve())
    text, path = message(page), AnswerStore(project).path
    whole = path.read_bytes()
    path.write_bytes(b"damaged" * 100)
    press(page, "y")
    expect(page.locator("#status")).to_contain_text("Not saved.")
    path.write_bytes(whole)
    press(page, "y")
    assert set(answers(project)) == {text}


def test_confirmed_answers_outlive_a_killed_server(page, project):
    token = "kept-across-restarts"
    command = [sys.executable, "-m", "sfdetect", "-C", project.root, "serve", "--model", "cnn"]
    with subprocess.Popen(
        [*command, "--port", "0"],
        env=os.environ | {"SFDETECT_TOKEN": token},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        try:
            link = process.stdout.readline().strip()
            assert link.startswith("http://127.0.0.1:") and link.endswith(token)
            page.goto(link)
            text = message(page)
            tap(page, "Words")
            skip_to(page, "How do you say")
            page.keyboard.type("bonm")
            press(page, "Enter")
            tap(page, "Messages")
            ready(page).keyboard.press("y")
            expect(page.locator("#status")).to_have_text("Saved.")
        finally:
            process.kill()
        logged = "".join(process.communicate())
    assert set(answers(project)) == {text}
    assert [verdict.target for verdict in read_words(project)] == ["bonm"]
    assert "Loading the model" in logged
    assert not any(secret in logged for secret in (token, text, "bonm"))
    press(page, "s", "Enter")
    expect(page.locator("#status")).to_contain_text("does not answer")


def test_retraining_runs_while_messages_are_answered(page, serve, project):
    page.goto(serve())
    press(page, *"yy")
    tap(page, "Words")
    skip_to(page, "How do you say")
    project.remember("default", epochs=1, sources=["O", "A"])
    with project.locked():  # Holds the run at its start.
        tap(page, "Retrain")
        expect(page.locator("#retrain")).to_be_disabled()
        page.fill("#typed", "bonm")
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Messages").click()
        press(page, "y")
        assert len(answers(project)) == 3
    expect(page.locator("#retraining")).to_contain_text("has learned", timeout=120_000)
    assert load_card(project.path("model")).training["settings"]["epochs"] == 1
    tap(page, "Words")
    expect(page.locator("#status")).to_have_text("Saved.")
    assert [verdict.target for verdict in read_words(project)] == ["bonm"]


def test_a_retraining_that_fails_says_why(page, serve, project):
    link = serve()
    project.remember("default", sources=["Z"])
    page.goto(link)
    expect(ready(page).locator("#status")).to_contain_text("not a list of sources")
    assert not page.get_by_role("button", name="Yes").count()
