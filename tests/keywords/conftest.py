import shutil

import pytest

from sfdetect.keywords.bootstrap import ensure_bootstrap
from sfdetect.project import Project
from sfdetect.resources import data_path

ENGLISH = """text,types
The football match ended in a draw,sport
Football fans cheered the athletes,sport
Sports clubs train young athletes,sport
We have no water,water
They are thirsty and need water,water
The council met on Monday,
The match factory closed on Monday,
"""
DICTIONARY = "english\that\nwater\tdlo\nthirsty\tswaf\nfootball\tfoutbòl\nwe\tnou\nneed\tbezwen\n"
VECTORS = """8 3
Sport 1 0 0
Football 0 0 1
football 0.9 0.1 0
soccer 0.85 0.1 0.1
Table_Tennis 0.9 0 0.2
draw 0 0.1 1
water 0 1 0
thirsty 0.1 0.9 0
"""


@pytest.fixture
def small(tmp_path):
    """A project with its own two types and its own word vectors."""
    files = {
        "english.csv": ENGLISH,
        "dictionary.tsv": DICTIONARY,
        "vectors.txt": VECTORS,
        "texts.txt": "Nou bezwen dlo\nNou swaf\nFoutbòl\n",
        "sfdetect.toml": 'language = "hat"\ndictionaries = ["dictionary.tsv"]\n'
        'texts = ["texts.txt"]\nenglish = "english.csv"\n[keywords]\nvectors = "vectors.txt"\n',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    return Project(tmp_path)


@pytest.fixture(scope="session")
def built_demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keywords")
    shutil.copy(data_path("demo", "dictionary.tsv"), folder)
    shutil.copy(data_path("demo", "messages.csv"), folder)
    (folder / "more.txt").write_text(
        "Nou grangouu, voye manje\nTimoun yo grangouu, pa gen manje\nZebedeyis bezwen dlo\n",
        encoding="utf-8",
    )
    (folder / "sfdetect.toml").write_text(
        'language = "hat"\ndictionaries = ["dictionary.tsv"]\n'
        'texts = ["messages.csv", "more.txt"]\n',
        encoding="utf-8",
    )
    ensure_bootstrap(Project(folder))
    return folder


@pytest.fixture
def demo(built_demo, tmp_path):
    """The demo's data after bootstrapping, in a copy that a test may change."""
    return Project(shutil.copytree(built_demo, tmp_path / "demo"))
