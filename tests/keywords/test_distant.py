import logging
import pickle

from sfdetect.formats.labelled import read_labelled
from sfdetect.keywords.distant import ensure_distant, label_batch
from sfdetect.keywords.lists import Keyword
from sfdetect.keywords.spotting import Spotter
from sfdetect.project import Project


def rows_of(path):
    return [(row.id, row.text, row.types) for row in read_labelled(path)]


def test_a_batch_is_labelled_by_sentence_after_a_trip_to_a_worker():
    job = (label_batch, Spotter([Keyword("water", "no water"), Keyword("food", "rice")]))
    label, spotter = pickle.loads(pickle.dumps(job))
    batch = ["a", "b", "c"], ["No water, no rice!!", "We said no. Water is here.", "?!"]
    assert label(batch, spotter, ("food", "water")) == [
        ("a", "No water, no rice!!", "food water"),
        ("b#1", "We said no.", ""),
        ("b#2", "Water is here.", ""),
    ]


def test_a_corpus_is_remembered_and_its_labels_are_ignored(cli, small):
    corpus = small.path("news.csv")
    corpus.write_text('id,text,types\n007,"=soccer,\nagain",water\n8,Hello,water\n')
    assert "2 sentences" in cli("-C", small.root, "distant", "--corpus", corpus).stdout
    small.path("sources", "E.csv").unlink()
    assert rows_of(ensure_distant(Project(small.root))) == [
        ("007", "=soccer,\nagain", ("sport",)),
        ("8", "Hello", ()),
    ]


def test_without_a_corpus_the_labels_are_hidden(small, caplog):
    caplog.set_level(logging.INFO, "sfdetect")
    types = {text: types for _, text, types in rows_of(ensure_distant(small))}
    assert types["We have no water"] == ("water",)
    assert types["Sports clubs train young athletes"] == ()
    assert "labels hidden" in caplog.text


def test_a_corpus_in_another_language_is_refused_and_nothing_is_lost(cli, small):
    before = rows_of(ensure_distant(small))
    failed = cli("-C", small.root, "distant", "--corpus", small.path("texts.txt"), fails=True)
    assert "No English keyword" in failed.stderr
    assert rows_of(ensure_distant(Project(small.root))) == before
