"""What an earlier release stored must open, and give the results that it gave then."""

import json
import shutil
from pathlib import Path

import pytest

from sfdetect.model.storage import load_card

FIXTURES = sorted(Path(__file__).parents[1].glob("fixtures/format-*.zip"))


@pytest.mark.parametrize("archive", FIXTURES, ids=lambda archive: archive.stem)
def test_a_stored_project_opens_whole(tag, tmp_path, archive):
    """It has a speaker's word and answer, an added type, places, and one message already tagged."""
    shutil.unpack_archive(archive, tmp_path)
    project, expected = tmp_path / "project", json.loads((tmp_path / "expected.json").read_bytes())
    model = (project / "model" / "model.json").read_bytes()
    table = "\n".join(["text", *(row["text"] for row in expected)])

    assert len(tag(project, table, "--new")) == len(expected) - 1
    for row, then in zip(tag(project, table), expected, strict=True):
        assert row["scores"] == pytest.approx(then["scores"], abs=2e-4)
        assert (row["types"], row.get("answered")) == (then["types"], then.get("answered"))
        for frame, earlier in zip(row["frames"], then["frames"], strict=True):
            assert frame | {"score": 0} == earlier | {"score": 0}
    assert (project / "model" / "model.json").read_bytes() == model


def test_a_cascade_of_format_1_opens_as_it_was(demo_copy):
    path, before = demo_copy / "model" / "model.json", load_card(demo_copy / "model")
    described = json.loads(path.read_bytes()) | {"format": 1}
    for opinion in described["cascade"]["opinions"]:
        del opinion["margin"]
    path.write_text(json.dumps(described))
    assert load_card(path.parent) == before
