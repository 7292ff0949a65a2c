import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sfdetect.errors import InputError, ProjectError
from sfdetect.speaker.answers import AnswerStore
from sfdetect.speaker.records import text_key
from sfdetect.speaker.source import answers_source

THIRST = ("1", "Nou swaf")
COLUMNS = ("food", "med", "water", "urgent=yes")
NAN = np.nan


@pytest.fixture
def store(project):
    return AnswerStore(project)


def test_reading_neither_creates_nor_changes_the_file(store):
    def read():
        return store.verdicts(), store.counts(), store.answers(), store.undo("nobody")

    assert read() == ({}, (0, 0, {}), [], None)
    assert not store.path.parent.exists()
    store.record(THIRST, suggested=["water"], correct=True)
    before = store.path.read_bytes()
    read()
    assert store.path.read_bytes() == before
    assert list(store.path.parent.iterdir()) == [store.path]


@pytest.mark.parametrize(
    ("suggested", "correct", "types", "expected"),
    [
        (["water"], True, None, [0, 0, 1, NAN]),
        ([], True, None, [0, 0, 0, NAN]),
        (["water"], False, None, [NAN, NAN, 0, NAN]),
        (["water"], False, [], [0, 0, 0, NAN]),
        (["water"], False, ["med", "food"], [1, 1, 0, NAN]),
    ],
)
def test_what_an_answer_teaches(project, store, suggested, correct, types, expected):
    store.record(THIRST, suggested=suggested, correct=correct, types=types)
    source = answers_source(project, COLUMNS)
    assert source.texts == ["Nou swaf"]
    np.testing.assert_array_equal(source.labels, [expected])


def test_random_draws_and_empty_answers_stay_out_of_training(project, store):
    store.remember_draws(["Nou  swaf\n"])
    store.record(THIRST, suggested=["water"], correct=True)
    store.record(("2", "Anmwe"), suggested=[], correct=False)
    assert answers_source(project, COLUMNS).labels.shape == (0, 4)
    assert store.counts() == (2, 1, {"speaker": 2})


def test_bare_noes_count_for_less_than_listed_types(project, store):
    store.record(THIRST, suggested=["food"], correct=False)
    bare = answers_source(project, COLUMNS).weight
    store.record(THIRST, suggested=["food"], correct=False, types=["water"])
    assert 1 <= bare < answers_source(project, COLUMNS).weight


def test_an_answer_says_nothing_of_a_type_that_came_later(project, store):
    store.record(THIRST, suggested=["water"], correct=True)
    np.testing.assert_array_equal(answers_source(project, ["water", "money"]).labels, [[1, NAN]])


def test_the_majority_decides_and_a_tie_is_unknown(store):
    store.record(THIRST, "a", suggested=["water"], correct=True)
    store.record(("other id", "Nou\r\nswaf "), "b", suggested=[], correct=False, types=["food"])
    assert store.verdicts()["Nou swaf"].labels == {"med": False}
    store.record(THIRST, "c", suggested=["food"], correct=False)
    assert store.verdicts()["Nou swaf"].labels == {"med": False, "food": False}


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=20)
@given(st.lists(st.tuples(st.sampled_from("aAb"), st.sampled_from(["food", "water", None]))))
def test_answers_and_undos_behave_as_a_stack_for_each_speaker(store, steps):
    store.path.unlink(missing_ok=True)
    stacks, given_so_far = {"a": [], "b": []}, 0
    for speaker, name in steps:
        stack = stacks[speaker.lower()]
        if name is None:
            undone = store.undo(speaker)
            assert (undone and undone.suggested) == (stack.pop() if stack else None)
        else:
            store.record(THIRST, speaker, suggested=[name], correct=True)
            if stack[-1:] != [(name,)]:
                stack.append((name,))
                given_so_far += 1
    standing = {answer.speaker: answer.suggested for answer in store.answers()}
    assert standing == {speaker: stack[-1] for speaker, stack in stacks.items() if stack}
    assert len(store._read("SELECT number FROM answers")) == given_so_far


def test_speakers_may_answer_at_the_same_time(store):
    def answer(number):
        store.record((str(number), f"mesaj {number}"), f"s{number % 4}", suggested=[], correct=True)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(answer, range(24)))
    assert store.counts().by_speaker == dict.fromkeys(["s0", "s1", "s2", "s3"], 6)


def test_an_unknown_type_is_refused(store):
    with pytest.raises(InputError, match='no type "wter"'):
        store.record(THIRST, suggested=[], correct=False, types=["wter"])
    assert not store.path.exists()


def test_a_newer_or_damaged_file_is_left_alone(store):
    store.record(THIRST, suggested=[], correct=True)
    with closing(sqlite3.connect(store.path)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(ProjectError, match="newer sfdetect"):
        store.record(THIRST, suggested=["food"], correct=True)
    store.path.write_bytes(b"not a database" * 100)
    with pytest.raises(ProjectError, match="damaged"):
        store.record(THIRST, suggested=["food"], correct=True)
    assert store.path.read_bytes() == b"not a database" * 100


@given(st.text(st.sampled_from("ab \t\r\n\xa0\u2003\x1c")))
def test_a_key_ignores_only_the_kind_and_amount_of_space(text):
    assert text_key(text) == " ".join(text.split())
    assert text_key("bwe\u0300" + text) == text_key("bwè" + text)
