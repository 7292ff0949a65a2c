"""The peers as whole processes. Each imports only what it needs, and writes ids and types.

python speed_peers.py one MODEL TEXT
python speed_peers.py fasttext MODEL INPUT OUTPUT
python speed_peers.py labse WEIGHTS INPUT OUTPUT
"""

import os
import sys

_model = None


def load(path: str) -> None:
    import fasttext

    global _model
    _model = _model or fasttext.load_model(path)


def tag(lines: list[str]) -> list[str]:
    """The binding's own batch call, without the checks that `predict` adds for each text."""
    labels, _ = _model.f.multilinePredict(lines, -1, 0.5, "strict")
    return list(map(" ".join, labels))


def pool(model: str):
    """fastText predicts on one thread, so it gets a process for each core. Forks share a model."""
    import multiprocessing

    load(model)
    return multiprocessing.Pool(os.cpu_count(), load, [model])


def _tag_batch(batch) -> bytes:
    import pyarrow.compute as pc

    lines = pc.replace_substring(pc.utf8_lower(batch["text"]), "\n", " ").to_pylist()
    return _rows(batch["id"].to_pylist(), tag([line + "\n" for line in lines]))


def _rows(ids: list, types: list[str]) -> bytes:
    return "".join(map("{},{}\n".format, ids, types)).encode()


def one(model: str, text: str) -> None:
    load(model)
    print(tag([text + "\n"]))


def fasttext(model: str, source: str, output: str) -> None:
    from pyarrow import csv

    with pool(model) as workers, open(output, "wb") as file:  # noqa: PTH123
        file.writelines(workers.imap(_tag_batch, csv.open_csv(source)))


def labse(weights: str, source: str, output: str) -> None:
    from pathlib import Path

    from pyarrow import csv

    from sfdetect.pretrained import MULTILINGUAL_ENCODER
    from sfdetect.teachers.teacher import load_teacher

    table = csv.read_csv(source)
    logits = load_teacher(MULTILINGUAL_ENCODER, Path(weights)).logits(table["text"].to_pylist())
    types = [" ".join(map(str, row.nonzero()[0])) for row in logits > 0]
    Path(output).write_bytes(_rows(table["id"].to_pylist(), types))


if __name__ == "__main__":
    {"one": one, "fasttext": fasttext, "labse": labse}[sys.argv[1]](*sys.argv[2:])
