import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sfdetect.errors import InputError
from sfdetect.formats.dictionaries import read_dictionary, split_glosses
from sfdetect.formats.language_codes import language_name, normalise

PAIRS = [("water", "dlo"), ("food", "manje"), ("doctor", "doktè")]


def listing(pattern):
    return "".join(
        pattern.format(en=english, ht=target, n=n) + "\n"
        for n, (english, target) in enumerate(PAIRS)
    )


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "dict-ht-en.tsv",
            "water:dlo drinking_water:dlo_potab food:manje to_eat:manje "
            "earthquake:tranblemanntè in:nan",
        ),
        (
            "dict-muse-ht-en.txt",
            "water:dlo food:manje eat:manje doctor:doktè tent:tant facebook:facebook",
        ),
        ("dict-kaikki.jsonl", "water:dlo food:manje meal:manje to_eat:manje shelter:abri"),
        (
            "dict.lift",
            "water:dlo food:manje meal:manje a_medical_doctor:doktè a_medical_doctor:dokte",
        ),
    ],
)
def test_samples(samples, name, expected):
    pairs = [tuple(pair.replace("_", " ").split(":")) for pair in expected.split()]
    assert read_dictionary(samples / name, "hat") == pairs


@pytest.mark.parametrize(
    "content",
    [
        *map(listing, ["{ht}\t{en}", "{en}\t{ht}", "{ht},{en}", "{en};{ht}\r", "{en} {ht}"]),
        *map(listing, ["{ht} = {en}", "{ht} - {en}", "{en}: {ht}", "{n}\t{ht}\t{en}\t0.5"]),
        "\ufeff" + listing("{ht}\t{en}"),
        listing("{ht}\t{en}").encode("utf-16"),
        listing("{ht};{en}").encode("cp1252"),
        "My word list\n\nEnglish,Kreyòl\n" + listing("{en},{ht}") + "tent,\n",
        "# made in March\nword\ttranslation\n" + listing("{ht}\t{en}"),
        "english,target\n" + listing("{en},{ht}"),
        "Haitian Creole,English\n" + listing("{ht},{en}"),
        "id,pos,French,Creole,English gloss\n" + listing("{n},noun,mot,{ht},{en}"),
        "".join(json.dumps({"ht": target, "en": english}) + "\n" for english, target in PAIRS),
        json.dumps({target: english for english, target in PAIRS}),
    ],
    ids=range(19),
)
def test_other_layouts_give_the_same_pairs(saved, content):
    assert read_dictionary(saved("d.txt", content), "ht") == PAIRS


def test_a_workbook(workbook):
    path = workbook(
        About=[["Words"]], Words=[["Glossary"], ["HT", "EN"], *(pair[::-1] for pair in PAIRS)]
    )
    assert read_dictionary(path, "ht") == PAIRS


def test_words_for_missing_values_are_words(saved):
    assert read_dictionary(saved("d.tsv", "nan\tin\nna\tme\ndlo\twater\n"), "ht")[:2] == [
        ("in", "nan"),
        ("me", "na"),
    ]


def test_kaikki_forms_share_the_meanings_of_their_word(saved):
    entries = [
        {
            "word": "dokte",
            "senses": [{"glosses": ["Spelling of doktè"], "alt_of": [{"word": "doktè"}]}],
        },
        {
            "word": "doktè",
            "senses": [{"glosses": ["doctor"]}],
            "forms": [{"form": "x", "tags": ["romanization"]}],
        },
    ]
    path = saved("d.jsonl", "\n".join(json.dumps(entry | {"lang_code": "ht"}) for entry in entries))
    assert read_dictionary(path, "ht") == [("doctor", "doktè"), ("doctor", "dokte")]


@pytest.mark.parametrize("name", ["dict-ht-en.tsv", "dict-kaikki.jsonl", "dict.lift"])
def test_a_dictionary_of_another_language_is_refused(samples, name):
    with pytest.raises(InputError, match=r'"Haitian", but the language is Tigrinya'):
        read_dictionary(samples / name, "ti")


def test_a_variety_of_the_language_is_accepted(saved):
    assert read_dictionary(saved("d.tsv", "english\tgaz\nwater\tbishaan\n"), "om") == [
        ("water", "bishaan")
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("dlo\teau\nmanje\tnourriture\nkay\tmaison\n", "no English side"),
        ("fr\tht\neau\tdlo\n", "no English side"),
        ("English,Somali\nwater,biyo\n", '"Somali"'),
        ("dlo\twater\nmanje food\nkay\thouse\n", "line 2 has one column"),
        ("dlo water\ndlo potab drinking water\n", "line 2 has one column"),
        ("", "no translations"),
    ],
)
def test_an_unusable_dictionary_is_refused_with_the_cause(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read_dictionary(saved("d.tsv", content), "ht")


@pytest.mark.parametrize(
    ("cell", "glosses"),
    [
        ("food; to eat", ["food", "to eat"]),
        ("ማይ፣ ዝናብ", ["ማይ", "ዝናብ"]),
        ("well (deep, dug; old), spring/source", ["well (deep, dug; old)", "spring", "source"]),
        ("Hello, we have no water today", ["Hello, we have no water today"]),
        ("astray, to go", ["astray, to go"]),
    ],
)
def test_glosses(cell, glosses):
    assert split_glosses(cell) == glosses


@given(st.text("ab (),;/[]", max_size=30))
def test_splitting_loses_no_letter(cell):
    assert [c for c in "".join(split_glosses(cell)) if c.isalpha()] == [
        c for c in cell if c.isalpha()
    ]


def test_language_codes():
    assert [normalise(code) for code in ("ht", " HAT", "ht-HT", "fre", "qaa")] == [
        "hat",
        "hat",
        "hat",
        "fra",
        "qaa",
    ]
    assert language_name("ti") == "Tigrinya"
    with pytest.raises(InputError, match="For Somali, give som"):
        normalise("somali")
    for name, code in (("creole", "hat"), ("Créole", "hat"), ("tigrinia", "tir")):
        with pytest.raises(InputError, match=f"such a name: {code} "):
            normalise(name)
    with pytest.raises(InputError, match="not an ISO 639"):
        normalise("xx")
