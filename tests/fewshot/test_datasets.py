import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sfdetect.errors import InputError
from sfdetect.fewshot.datasets import NULL, Instance, read_dataset

EVENT = {"tokens": ["Rain", "fell"], "trigger": 1, "label": "rain"}


@given(st.integers(1, 120), st.data())
def test_a_window_keeps_the_trigger_and_the_edges_around_it(length, data):
    trigger = data.draw(st.integers(0, length - 1))
    tokens = tuple(map(str, range(length)))
    item = Instance(tokens=tokens, trigger=trigger, label="a", heads=tuple(range(-1, length - 1)))
    assert item.window[item.anchor] == str(trigger)
    near = tuple(token for token in tokens if abs(int(token) - trigger) <= 20)
    assert item.window == (tokens if length < 40 else near)
    assert item.edges == [(word - 1, word) for word in range(1, len(item.window))]


def test_training_nulls_are_content_words_outside_triggers_and_arguments(split_data):
    dataset = read_dataset(split_data)
    training = [dataset.instances[row] for row in dataset.split(0, "train")]
    nulls = [item.tokens[item.trigger] for item in training if item.label == NULL]
    assert nulls == ["yesterday"] * (len(training) // 2)


def test_folds_select_by_label(folded_data):
    dataset = read_dataset(folded_data)
    assert {dataset.instances[row].label for row in dataset.split(1, "test")} == {"break", "see"}
    with pytest.raises(InputError, match="0 to 1"):
        dataset.split(2, "test")


def test_a_misspelled_type_in_a_fold_is_named(folded_data):
    path = folded_data / "folds.json"
    path.write_bytes(path.read_bytes().replace(b"burn", b"Burn"))
    with pytest.raises(InputError, match="lists Burn"):
        read_dataset(folded_data)


def test_both_spellings_of_an_accent_are_the_same():
    whole, apart = (Instance(tokens=(text,), trigger=0, label=text) for text in ("é", "e\u0301"))
    assert whole == apart


def test_a_byte_order_mark_and_blank_lines_change_nothing(split_data):
    clean, path = read_dataset(split_data), split_data / "dev.jsonl.gz"
    text = gzip.decompress(path.read_bytes()).decode().replace("\n", "\r\n\r\n")
    path.write_bytes(gzip.compress(text.encode("utf-8-sig")))
    assert read_dataset(split_data) == clean


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([EVENT, EVENT | {"trigger": 2}], "line 2.*past the last token"),
        ([EVENT | {"heads": [1]}], "one head for each token"),
        ([{"tokens": ["Rain"], "trigger": 0}], "line 1: label"),
        ([EVENT | {"label": "eat"}], "eat in more than one"),
        ([], "no instances"),
    ],
)
def test_faults_are_named(split_data, write_lines, rows, message):
    write_lines(split_data / "test.jsonl.gz", rows)
    with pytest.raises(InputError, match=message):
        read_dataset(split_data)


@pytest.mark.parametrize(
    ("name", "message"), [("folds.json", "list of folds"), ("instances.jsonl.gz", "not gzipped")]
)
def test_a_cut_off_file_is_named(folded_data, name, message):
    path = folded_data / name
    path.write_bytes(path.read_bytes()[:50])
    with pytest.raises(InputError, match=message):
        read_dataset(folded_data)
