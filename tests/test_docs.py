"""The manual's examples run as written, on the demo's data under the names that they use."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

from sfdetect.cli.main import main
from sfdetect.formats.tables import read_table, write_table
from sfdetect.formats.word2vec import WordVectors, write_word2vec
from sfdetect.lexicon.english import english_vectors
from sfdetect.resources import corpus_files, data_path

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.DOTALL | re.MULTILINE)
QUICK_SETTINGS = 'language = "hat"\n[paper]\nfilters = 10\nepochs = 1\n[embed]\nepochs = 1\n'


def text_of(page):
    return PAGES[page].read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def user_files(cli, demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    shutil.copytree(demo, folder / "quake")
    for source, names in {
        "messages.csv": "messages.csv unlabelled.csv dev.csv",
        "dictionary.tsv": "words.tsv dictionary.tsv",
        "reference.csv": "reference.csv dev-reference.csv",
    }.items():
        for name in names.split():
            shutil.copy(data_path("demo", source), folder / name)
    messages = read_table(folder / "messages.csv")
    write_table(folder / "messages.xlsx", messages.header, messages.rows)
    write_table(folder / "today.xlsx", messages.header, [["301", "2024-03-11", "Nou bezwen dlo"]])
    write_table(folder / "places.csv", ["name", "latitude", "longitude"], [["Jakmèl", 18.2, -72.5]])
    (folder / "clothing.txt").write_text("Nou bezwen rad\nWe have no clothes\n", encoding="utf-8")
    for model, name in (("cnn", "tagged.jsonl"), ("keywords", "keywords.jsonl")):
        cli("-C", folder / "quake", "predict", "--model", model, "-o", folder / name)
    shutil.copy(folder / "quake" / "predictions.xlsx", folder / "tagged.xlsx")

    english = [row for file in corpus_files() for row in read_table(file).column("text")][::20]
    write_table(folder / "disaster-news.csv", ["text"], zip(english))
    topics = [("We need water", "drink"), ("They play football", "sport"), ("Hello", "")]
    write_table(folder / "english.csv", ["text", "types"], topics * 4)
    known = english_vectors()
    common = WordVectors(known.words[:3000], known.vectors[:3000, :64])
    pairs = [pair for pair in read_table(folder / "words.tsv").rows if pair[0] in common.index]
    rows = {target: common.index[word] for word, target in pairs if " " not in target}
    write_word2vec(folder / "english.vec", common)
    write_word2vec(folder / "creole.vec", WordVectors([*rows], common.vectors[[*rows.values()]]))
    (folder / "trial").mkdir()
    (folder / "trial" / "sfdetect.toml").write_text(QUICK_SETTINGS)
    return folder


@pytest.fixture
def follow(cli, user_files, tmp_path, monkeypatch):
    def run(page):
        monkeypatch.chdir(shutil.copytree(user_files, tmp_path / "user"))
        names = {}
        for language, title, code in BLOCK.findall(text_of(page)):
            if title:
                Path(title).write_text(code, encoding="utf-8")
            elif language == "pycon":
                example = doctest.DocTestParser().get_doctest(code, names, page, page, 0)
                assert not doctest.DocTestRunner().run(example).failed
            elif language == "python":
                exec(code, names)
            elif language == "sh":
                for line in code.splitlines():
                    program, *arguments = shlex.split(line, comments=True)
                    assert program == "sfdetect"
                    cli(*arguments)

    return run


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(text_of(page)) and page != "tutorial.md"]
)
def test_the_examples_run(follow, page):
    follow(page)


def test_the_tutorial_gives_what_it_says(follow):
    follow("tutorial.md")
    new = read_table(Path("tagged.xlsx"))
    assert new.column("id") == ["301", "302"]
    assert (new.column("types")[0], new.column("place")[0]) == ("water", "Jacmel")
    for name in ("today-tagged.csv", "offline.csv"):
        assert "clothing" in read_table(Path(name)).column("types")[2]


def test_the_speakers_guide_is_what_the_command_prints(cli, demo):
    assert text_of("speaker-guide.md") == cli("-C", demo, "review", "guide").stdout


@pytest.mark.parametrize("page", PAGES)
def test_every_command_that_is_shown_has_its_options(page):
    for shown in re.findall(r"(?:`|^    )sfdetect ([^`#\n]+)", text_of(page), re.MULTILINE):
        command, options = main, {"--help"}
        for word in shown.split():
            options.update(o for one in command.params for o in one.opts + one.secondary_opts)
            if isinstance(command, click.Group):
                command = command.get_command(click.Context(command), word) or command
            assert word == "-" or not word.startswith("-") or word in options, shown


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for file, section in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", text_of(page)):
        target = PAGES[page].parent / file if file else PAGES[page]
        assert target.exists(), file
        if section:
            headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings]
            assert section in anchors
