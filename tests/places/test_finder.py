import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sfdetect.formats.gazetteers import Entry
from sfdetect.lexicon.dictionary import Dictionary
from sfdetect.places.build import build_places
from sfdetect.places.finder import PlaceFinder
from sfdetect.text import words

ENTRIES = [
    Entry("1", "Léogâne", [], 18.51, -72.63, 134_000),
    Entry("2", "Port-au-Prince", [], 18.54, -72.34, 1_200_000),
    Entry("3", "Delmas", [], 18.54, -72.30, 390_000),
    Entry("4", "Carrefour", ["Kafou"], 18.53, -72.41, 510_000),
    Entry("5", "Jacmel", [], 18.23, -72.53, 137_000),
    Entry("6", "Cayes-Jacmel", [], 18.23, -72.39, 1600),
    Entry("7", "Saint-Louis", [], 19.93, -72.72, 11_000),
    Entry("8", "Saint-Louis", [], 18.26, -73.55, 9000),
    Entry("9", "Jacmel", [], 19.9, -72.0, 600),
    Entry("10", "Mekelle", [], 13.5, 39.5, 450_000),
    Entry("11", "Adigrat", [], 14.3, 39.5, 60_000),
    Entry("12", "Khartoum", [], 15.6, 32.5, 2_000_000),
    Entry("13", "Limonade", [], 19.7, -72.1, 3800),
    Entry("14", "Hope", [], 18.0, -76.7, 900),
]
DICTIONARY = Dictionary(
    [
        ("in", "nan"),
        ("in", "ኣብ"),
        ("in", "tti"),
        ("in", "في"),
        ("area", "zòn"),
        ("street", "ri"),
        ("crossroads", "kafou"),
        ("lemonade", "limonad"),
        ("port-au-prince", "pòtoprens"),
        ("delmas", "delmas"),
    ]
)
FINDER = PlaceFinder(build_places(ENTRIES, DICTIONARY, []))


@pytest.mark.parametrize(
    ("text", "id", "span"),
    [
        ("Nou nan Léogâne.", "1", "Léogâne"),
        ("nou Leyogàn, pa gen dlo", "1", "Leyogàn"),
        ("LEOGANN nou ye", "1", "LEOGANN"),
        ("leogane n ap tann", "1", "leogane"),
        ("de\u0300ye\u0300 nanLe\u0301oga\u0302ne", "1", "Le\u0301oga\u0302ne"),
        ("port au  prince", "2", "port au  prince"),
        ("m potopwens", "2", "potopwens"),
        ("delmas 33, Port-au-Prince", "3", "delmas"),
        ("zòn kafou", "4", "kafou"),
        ("Nou nan Kafou", "4", "Kafou"),
        ("Jakmèl", "5", "Jakmèl"),
        ("Jacmel's road", "5", "Jacmel"),
        ("cayes jacmel", "6", "cayes jacmel"),
        ("ኣብመቐለ ማይ የለን", "10", "መቐለ"),
        ("Mekelletti", "10", "Mekelle"),
        ("ዓዲግራት፡ማይ፡የለን", "11", "ዓዲግራት"),
        ("في خرطوم", "12", "خرطوم"),
    ],
)
def test_names_are_found_across_spellings_affixes_and_scripts(text, id, span):
    place = FINDER.find(text)
    assert (place.id, place.text, text[place.start : place.end]) == (id, span, span)


@pytest.mark.parametrize(
    "text",
    [
        "nou kanpe nan kafou a",
        "NOU KANPE NAN KAFOU A",
        "Kafou a bloke",
        "mwen vle limonad",
        "Hope you are well",
        "Saint-Louis",
        "ri Jacmel",
        "Carrefour-Feuilles",
        "soti Delmas, ale Jacmel",
        "port au. Prince",
        "",
    ],
)
def test_doubt_leaves_the_place_empty(text):
    assert FINDER.find(text) is None


def test_unlabelled_text_tells_words_from_names_and_none_of_it_is_kept():
    entries = [*ENTRIES, Entry("20", "Tanpri"), Entry("21", "Aken")]
    texts = [
        *(
            f"Wilnerson {number} abite {town} jodi a, nou bezwen dlo ak manje"
            for number in range(15)
            for town in ("delmas", "aken")
        ),
        *(f"Wilnerson {number} abite jacmel, tanpri vini tanpri" for number in range(15)),
    ]
    rows = build_places(entries, DICTIONARY, texts)
    before, after = PlaceFinder(build_places(entries, DICTIONARY, [])), PlaceFinder(rows)
    assert before.find("tanpri vini") and not after.find("tanpri vini")
    assert after.find("aken") and not before.find("aken")
    assert not {"wilnerson", "abite", "jodi"} & {word for row in rows for word in words(row.text)}


def test_a_word_that_follows_prepositions_does_not_become_a_village():
    entries = [*ENTRIES, Entry("20", "Marché", ["Mache"], population=900)]
    dictionary = Dictionary([*DICTIONARY.pairs, ("market", "mache")])
    texts = [
        f"nou bezwen dlo ak manje pou {number} moun nan {where}"
        for number in range(15)
        for where in ("delmas", "jacmel", "mache")
    ]
    finder = PlaceFinder(build_places(entries, dictionary, texts))
    assert finder.find("nou nan Mache") and not finder.find("nou nan mache")


def test_a_finder_can_go_to_another_process():
    assert pickle.loads(pickle.dumps(FINDER)).find("Leyogàn") == FINDER.find("Leyogàn")


PIECES = [
    "nan",
    "ኣብ",
    "d’",
    "tti",
    "Jacmel",
    "መቐለ",
    "port",
    "au",
    "prince",
    "\u0301",
    "\u200d",
    "ß",
]


@given(st.lists(st.sampled_from([*PIECES, " ", " ", ". ", "\n", "'", "-"]) | st.text(max_size=3)))
def test_the_span_is_always_part_of_the_text(pieces):
    text = "".join(pieces)
    place = FINDER.find(text)
    assert place is None or (place.text == text[place.start : place.end] and words(place.text))
