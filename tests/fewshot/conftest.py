import gzip
import json

import pytest

TRIGGERS = {
    "train": {
        "eat": ["ate", "devoured", "swallowed"],
        "buy": ["bought", "purchased", "ordered"],
        "clean": ["washed", "cleaned", "scrubbed"],
    },
    "dev": {"break": ["broke", "smashed", "shattered"], "see": ["saw", "watched", "noticed"]},
    "test": {"burn": ["burned", "torched", "ignited"], "steal": ["stole", "looted", "robbed"]},
}
SUBJECTS = ["Ana", "Farmers", "Soldiers", "Omar"]


def _events(split):
    return [
        {
            "tokens": [subject, verb, "the", "bread", "yesterday", "."],
            "trigger": 1,
            "label": label,
            "arguments": [[0, 0], [2, 3]],
        }
        for label, verbs in TRIGGERS[split].items()
        for verb in verbs
        for subject in SUBJECTS
    ]


def _write_lines(path, rows):
    path.write_bytes(gzip.compress("".join(json.dumps(row) + "\n" for row in rows).encode()))


@pytest.fixture(scope="session")
def write_lines():
    return _write_lines


@pytest.fixture(scope="session")
def _cache_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fewshot-cache")


@pytest.fixture
def feature_cache(_cache_folder, monkeypatch):
    """Shared, so that each data set is encoded once."""
    monkeypatch.setenv("SFDETECT_CACHE", str(_cache_folder))


@pytest.fixture
def split_data(tmp_path):
    """Laid out like RAMS: NULLs in dev and test only, and no parses."""
    for split in TRIGGERS:
        rows = _events(split)
        if split != "train":
            rows += [row | {"trigger": 4, "label": "NULL"} for row in rows]
        _write_lines(tmp_path / f"{split}.jsonl.gz", rows)
    return tmp_path


@pytest.fixture
def folded_data(tmp_path):
    """Laid out like LR-KBP: two folds, parses, and no NULL."""
    folder = tmp_path / "folded"
    folder.mkdir()
    rows = [row | {"heads": [1, -1, 3, 1, 1, 1]} for split in TRIGGERS for row in _events(split)]
    rows[1] |= {"tokens": ["Farmers", "ate"], "heads": [1, -1]}
    _write_lines(folder / "instances.jsonl.gz", rows)
    fold = {split: list(types) for split, types in TRIGGERS.items()}
    swapped = fold | {"dev": fold["test"], "test": fold["dev"]}
    (folder / "folds.json").write_text(json.dumps([fold, swapped]), encoding="utf-8")
    return folder
