import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from sfdetect.errors import OutputError, ProjectError
from sfdetect.files import write_text
from sfdetect.project import Project
from sfdetect.project.inputs import load_dictionary


@pytest.fixture
def project(tmp_path):
    write_text(tmp_path / "project" / "sfdetect.toml", '# Mine\nlanguage = "hat"\n')
    return Project(tmp_path / "project")


def stage(project, value):
    """The file's text, and whether it was built just now."""
    built = []

    def build(path):
        built.append(path.write_text(f"from {value}"))

    return project.ensure("stage.txt", {"value": value}, build).read_text(), bool(built)


def test_a_stage_is_built_only_when_missing_or_stale(project):
    assert [stage(project, value) for value in (1, 1, 2)] == [
        ("from 1", True),
        ("from 1", False),
        ("from 2", True),
    ]


def test_an_edit_is_kept_until_the_file_is_deleted(project, caplog):
    stage(project, 1)
    project.path("stage.txt").write_text("edited")
    assert stage(project, 2) == ("edited", False)
    assert "Delete it" in caplog.text
    project.path("stage.txt").unlink()
    assert stage(project, 2) == ("from 2", True)


def test_a_stop_between_the_stamp_and_the_file_is_not_taken_for_an_edit(project):
    stage(project, 1)
    stage(project, 2)
    project.path("stage.txt").write_text("from 1")
    assert stage(project, 2) == ("from 2", True)


def test_an_input_outlives_its_original_and_a_move(project, tmp_path):
    original = tmp_path / "words.tsv"
    setting = project.setting_for(original)
    for version in ("first", "second"):
        original.write_text(version)
        assert project.input(setting).read_text() == version
    original.unlink()
    moved = Project(shutil.move(project.root, tmp_path / "moved"))
    assert moved.input(setting).read_text() == "second"
    with pytest.raises(ProjectError, match="Put it back"):
        moved.input("never.tsv")


@dataclass(frozen=True)
class Options:
    rate: float = 0.5


def test_remembering_keeps_comments(project):
    project.remember("stage", rate=1)
    assert Project(project.root).options("stage", Options()) == Options(1.0)
    assert "# Mine" in project.path("sfdetect.toml").read_text()


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ('langauge = "hat"', "Use one of: language"),
        ('texts = "one.csv"', r"Write it like \[\]"),
        ('english = "C:\\Users\\a.csv"', "single quotes"),
        ("format = 999", "Upgrade"),
    ],
)
def test_bad_settings_say_what_to_do(project, settings, remedy):
    project.path("sfdetect.toml").write_text(settings)
    with pytest.raises(ProjectError, match=remedy):
        Project(project.root)


def test_a_result_is_kept_when_its_file_is_open_in_excel(tmp_path, monkeypatch):
    target, replace = tmp_path / "out.csv", Path.replace
    target.write_text("old")

    def as_on_windows(self, destination):
        if destination == target:
            raise PermissionError(13, "The file is being used by another process")
        return replace(self, destination)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(OutputError, match="open in Excel"):
        write_text(target, "new")
    assert sorted(file.read_text() for file in tmp_path.glob("out*.csv")) == ["new", "old"]


def test_a_speakers_words_may_be_typed_by_hand(project):
    typed = "Target\tEnglish\tVerdict\ntant\ttent\tYes\ntant\taunt\tNO\ndlo\twater\t\n"
    write_text(project.path("speaker", "words.tsv"), typed)
    dictionary = load_dictionary(project)
    assert dictionary.to_english == {"tant": ["tent"], "dlo": ["water"]}
    assert dictionary.struck == {("aunt", "tant")}
