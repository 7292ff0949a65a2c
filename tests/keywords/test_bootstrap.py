import numpy as np

from sfdetect.formats.labelled import read_labelled
from sfdetect.formats.word2vec import WordVectors, read_word2vec
from sfdetect.keywords.bootstrap import ensure_bootstrap, most_confident
from sfdetect.keywords.build import KeywordLists
from sfdetect.keywords.embeddings import ensure_embeddings
from sfdetect.keywords.growing import grow_keywords
from sfdetect.keywords.lists import LEARNED_KEYWORDS, Keyword
from sfdetect.keywords.model import load_keyword_model
from sfdetect.keywords.options import BootstrapOptions
from sfdetect.keywords.spotting import Spotter
from sfdetect.lexicon.english import unit_rows

VECTORS = {
    "seed": (1, 0, 0),
    "near": (1, 0.3, 0),
    "second": (1, 0.6, 0),
    "drifted": (1, 1.3, 0),
    "everyday": (1, 0, 0.1),
    "please": (0, 0, 1),
}
DOCUMENTS = ["seed near please everyday", "near second please", "second drifted"]
DOCUMENTS += ["everyday"] * 12


def grow(judged=(), **options):
    vectors = unit_rows(np.array(list(VECTORS.values()), np.float32))
    space = WordVectors([f"target:{word}" for word in VECTORS], vectors)
    lists = KeywordLists(("water", "food"), [], [Keyword("water", "seed", "water")])
    documents = [document.split() for document in DOCUMENTS]
    learned = grow_keywords(documents, lists, space, judged, BootstrapOptions(**options))
    return [(keyword.phrase, keyword.round) for keyword, _ in learned]


def test_each_round_reaches_further_but_does_not_drift():
    assert grow() == [("near", 1), ("second", 2)]
    assert ("drifted", 3) in grow(closeness=0.5)


def test_rounds_threshold_and_judged_words_stop_the_growth():
    assert grow(rounds=1) == [("near", 1)]
    assert grow(threshold=2.0) == []
    assert grow(judged={"near"}) == []


def test_source_t_takes_distinct_sentences_rich_in_keywords():
    spotter = Spotter([Keyword("water", "dlo"), Keyword("water", "swaf")])
    texts = ["Nou la ak yon ti dlo", "Bonjou. Dlo, nou swaf!", "DLO nou swaf", "Dlo souple"]
    assert most_confident(zip("abcd", texts, strict=True), spotter, ["water"], 2) == [
        ("b#2", "Dlo, nou swaf!", "water"),
        ("d", "Dlo souple", "water"),
    ]


def test_a_misspelling_is_learned_and_can_be_deleted(demo):
    def types(bootstrapped=None):
        return load_keyword_model(demo, bootstrapped).predict(["Nou grangouu"])[0].types

    assert (types(), types(False)) == (("food",), ())
    demo.path(LEARNED_KEYWORDS).write_text("type\tkeyword\n", encoding="utf-8")
    assert types() == ()


def test_the_command_shows_rounds_and_writes_source_t(cli, demo):
    shown = cli("-C", demo.root, "bootstrap", "-n", 10).stdout
    assert "Round 1" in shown
    assert "grangouu" in shown
    rows = read_labelled(ensure_bootstrap(demo))
    assert len(rows) == 100
    assert all(row.types for row in rows)
    assert "Round 1" not in cli("-C", demo.root, "bootstrap", "-n", 0).stdout


def test_embed_covers_the_dictionary_and_keeps_out_names(cli, demo):
    assert "withheld words" in cli("-C", demo.root, "embed").stdout
    space = read_word2vec(ensure_embeddings(demo))
    assert space.vectors.shape[1] == 200
    assert space.vectors[space.index["target:dlo"]] @ space.vectors[space.index["en:water"]] > 0.8
    assert "target:zebedeyis" not in space.index
