from collections import Counter

import pytest

from sfdetect.errors import InputError, ProjectError
from sfdetect.keywords.build import ensure_keywords, load_keywords
from sfdetect.keywords.lists import Keyword, builtin_list
from sfdetect.keywords.mining import WordCounts
from sfdetect.keywords.model import load_keyword_model
from sfdetect.keywords.translation import translate
from sfdetect.lexicon.dictionary import Dictionary
from sfdetect.project import Project
from sfdetect.situations import builtin_types


def phrases(keywords, name):
    return {keyword.phrase for keyword in keywords if keyword.type == name}


def append(path, text):
    with path.open("a", encoding="utf-8") as file:
        file.write(text)


def test_an_own_type_is_mined_expanded_filtered_and_translated(small):
    lists = load_keywords(small)
    assert phrases(lists.english, "sport") == {"sport", "football", "soccer", "table tennis"}
    assert phrases(lists.target, "sport") == {"foutbol"}


def test_a_type_whose_name_says_nothing_starts_from_its_best_words(small, caplog):
    english = small.path("english.csv")
    english.write_text(english.read_text().replace(",sport", ",class_3"))
    assert "foutbol" in phrases(load_keywords(small).target, "class_3")
    assert "class_3" in caplog.text


def test_the_built_in_types_get_clean_keywords(demo):
    lists = load_keywords(demo)
    assert lists.type_names == tuple(builtin_types())
    assert {"water", "thirsty"} <= phrases(lists.english, "water")
    assert not {"rain", "people", "food"} & phrases(lists.english, "water")
    assert "dlo" in phrases(lists.target, "water")


@pytest.mark.parametrize("name", builtin_types())
def test_the_curated_lists_agree(name):
    added = builtin_list("add", name)
    assert added
    assert not set(added) & set(builtin_list("prune", name))


def test_edits_to_the_english_list_are_translated(small):
    ensure_keywords(small)
    append(small.path("keywords", "english.tsv"), "Water\t Need \t\n")
    assert load_keyword_model(small).predict(["Nou bezwen"])[0].types == ("water",)


def test_edits_to_the_target_list_survive_a_new_dictionary(small):
    append(ensure_keywords(small), "water\tTiyo\tpipe\n")
    append(small.path("dictionary.tsv"), "soccer\tboul\n")
    assert load_keyword_model(small).predict(["tiyo"])[0].frames[0].evidence[0].gloss == "pipe"


def test_a_mistyped_type_is_reported_with_its_line(small):
    path = ensure_keywords(small)
    path.write_text("type\tkeyword\nwater\tdlo\nwatr\ttiyo\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"line 3.*watr.*water, sport"):
        load_keywords(small)


def test_a_setting_out_of_range_is_refused(small):
    small.remember("keywords", affinity=90)
    with pytest.raises(ProjectError, match="affinity must be from 0 to 1"):
        ensure_keywords(small)


def test_a_translation_that_mostly_means_something_else_needs_a_speaker():
    counts = WordCounts(100, Counter(tent=5, aunt=40), {"shelter": Counter(tent=5)})
    pairs = [("tent", "tant"), ("aunt", "tant"), ("a tent", "prela")]

    def translated(dictionary):
        return phrases(translate([Keyword("shelter", "tent")], dictionary, counts, 0.5), "shelter")

    assert translated(Dictionary(pairs)) == {"prela"}
    assert translated(Dictionary(pairs, confirmed=[("tent", "tant")])) == {"prela", "tant"}


def test_the_command_remembers_good_vectors_and_forgets_bad_ones(cli, small):
    good = small.path("vectors.txt").rename(small.path("good.vec"))
    assert "dlo (water)" in cli("-C", small.root, "keywords", "build", "--vectors", good).stdout
    bad = small.path("english.csv")
    failed = cli("-C", small.root, "keywords", "build", "--vectors", bad, fails=True)
    assert "line 1" in failed.stderr
    assert "soccer" in phrases(load_keywords(Project(small.root)).english, "sport")
