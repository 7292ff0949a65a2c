import json
import os
import shutil

import pytest

import sfdetect
from sfdetect.model.storage import load_card
from sfdetect.resources import data_path

MESSAGES = data_path("demo", "messages.csv")
DICTIONARY = data_path("demo", "dictionary.tsv")


def init(cli, folder, *options, text=MESSAGES, dictionary=DICTIONARY, **expect):
    inputs = ["--language", "ht", "--dictionary", dictionary, "--text", text]
    return cli("init", folder, *inputs, *options, **expect)


def weights(project):
    return json.loads((project / "model" / "model.json").read_bytes())["sha256"]["weights"]


@pytest.fixture
def small_corpus(tmp_path):
    """Every twentieth row of the built-in corpus, which trains in moments."""
    files = sorted(data_path("corpus").glob("*.tsv"))
    rows = [row for file in files for row in file.read_text(encoding="utf-8").splitlines()[1::20]]
    path = tmp_path / "english.tsv"
    path.write_text("\n".join(["types\tstatus\turgent\trelief\ttext", *rows]), encoding="utf-8")
    return path


def test_a_dictionary_for_another_language_is_refused(cli, tmp_path):
    swahili = tmp_path / "words.tsv"
    swahili.write_text("water\tmaji\nfood\tchakula\nhouse\tnyumba\ndoctor\tdaktari\nhelp\tmsaada\n")
    assert "another language" in init(cli, tmp_path / "p", dictionary=swahili, fails=True).stderr
    assert not (tmp_path / "p").exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_only_its_owner_can_read_a_project(demo):
    assert demo.stat().st_mode & 0o077 == 0


def test_the_papers_pipeline(cli, small_corpus, tmp_path):
    project, reference = tmp_path / "p", data_path("demo", "reference.csv")
    init(cli, project, "--english", small_corpus, "--eval", MESSAGES, "--reference", reference)
    sfdetect.Project(project).remember("paper", epochs=3, filters=40, learning_rate=0.01)
    cli("-C", project, "keywords", "build")
    cli("-C", project, "bootstrap", "-n", "2")
    said = cli("-C", project, "train", "--preset", "paper").stderr
    assert "Source A has no data yet" in said
    assert "labels hidden" in said
    card = load_card(project / "model")
    assert (card.aggregate, list(card.training["sources"])) == ("top-k", ["O", "E", "T"])
    assert json.loads(cli("-C", project, "score", "--json").stdout)["micro"]["recall"] > 0.6


def test_the_seed_decides_the_model_and_a_changed_dictionary_rebuilds_it(
    cli, tag, small_corpus, tmp_path
):
    dictionary = shutil.copyfile(DICTIONARY, tmp_path / "words.tsv")
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        init(cli, tmp_path / name, "--english", small_corpus, dictionary=dictionary)
        cli("-C", tmp_path / name, "train", "--sources", "O", "--seed", seed)
    assert weights(tmp_path / "a") == weights(tmp_path / "b") != weights(tmp_path / "c")
    assert "up to date" in cli("-C", tmp_path / "a", "train", "--sources", "O", "--seed", 1).stderr

    assert tag(tmp_path / "a", "text\nnou bezwen zzqx\n")[0]["scores"]["water"] < 0.3
    with dictionary.open("a") as file:
        file.write("drinking water\tzzqx\n")
    assert "water" in tag(tmp_path / "a", "text\nnou bezwen zzqx\n")[0]["types"]


def test_a_type_without_counter_examples_is_named_and_does_not_fire(
    cli, tag, tmp_path, monkeypatch
):
    """This small run also stands for a processor without bfloat16."""
    monkeypatch.setattr("sfdetect.pretrained.has_bfloat16", lambda: False)
    english = tmp_path / "english.csv"
    english.write_text(
        'text,types\nno water,water\nwe are thirsty,water\nwater and food,"water,food"\n'
    )
    assert "counter-examples" in init(cli, tmp_path / "p", "--english", english).stderr
    cli("-C", tmp_path / "p", "train", "--light")
    greeting, need = tag(tmp_path / "p", "text\nBonjou\nPa gen dlo\n")
    assert (greeting["types"], need["types"]) == ([], ["water"])


def test_own_types_with_both_teachers(cli, tmp_path):
    """Haitian Creole is a language that the multilingual encoder knows."""
    things = {"drink": "water", "meal": "food", "care": "a doctor"}
    forms = ["we need {}", "send us {} please", "there is no {} here", "where can I find {}"]
    rows = [f"{form.format(thing)},{name}" for name, thing in things.items() for form in forms]
    english = tmp_path / "english.csv"
    english.write_text("\n".join(["text,types", *rows, "good morning,", "thank you very much,"]))
    inputs = ["--language", "ht", "--dictionary", DICTIONARY, "--english", english]
    cli("run", "-", *inputs, "-o", tmp_path / "p", stdin=MESSAGES.read_bytes())
    gloss, multilingual = load_card(tmp_path / "p" / "model").cascade.opinions
    assert multilingual.share > gloss.share
    results = sfdetect.load(tmp_path / "p").predict(["Nou bezwen dlo", "Nou bezwen yon doktè"])
    assert [max(one.scores, key=one.scores.get) for one in results] == ["drink", "care"]
    alone = sfdetect.load(tmp_path / "p", "cnn").predict(results.texts)
    assert (alone.scores != results.scores).any(axis=1).all(), "a small corpus refers every text"


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_an_exported_model_holds_nothing_private(cli, small_corpus, tmp_path, preset):
    text = tmp_path / "messages.csv"
    secrets = [
        "901,2024-03-13,Zorblaxine bezwen dlo",
        "901b,2024-03-14,ZORBLAXINE bezwen dlo!",
        "902,2024-03-13,rele +1 202 555 0177 oswa ekri quuxovic@example.org pou manje",
        "903,2024-03-13,ekri quuxovic@example.org oswa rele 2025550177 pou tant",
    ]
    text.write_text(MESSAGES.read_text(encoding="utf-8") + "\n".join(secrets), encoding="utf-8")
    init(cli, tmp_path / "p", "--english", small_corpus, "--country", "HT", text=text)
    sfdetect.Project(tmp_path / "p").remember(preset, epochs=1, filters=8)
    cli("-C", tmp_path / "p", "train", "--preset", preset, "--sources", "O")
    cli("-C", tmp_path / "p", "export", tmp_path / "out")
    exported = b"".join(file.read_bytes() for file in (tmp_path / "out").iterdir()).lower()
    assert b"bezwen" in exported
    for secret in ("zorblaxine", "quuxovic", "2025550177", '"0177"', tmp_path.name):
        assert secret.lower().encode() not in exported


def test_offline_with_an_empty_cache_says_what_to_fetch(process, demo_copy, tmp_path):
    empty = {"HF_HUB_CACHE": str(tmp_path / "hub"), "SFDETECT_CACHE": str(tmp_path / "cache")}
    _, said = process("-C", demo_copy, "train", env=empty | {"HF_HUB_OFFLINE": "1"}).communicate()
    assert "all-MiniLM-L6-v2 (90 MB)" in said
    assert "sfdetect download" in said
    assert "Traceback" not in said
