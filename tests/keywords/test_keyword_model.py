import pytest
from hypothesis import given
from hypothesis import strategies as st

from sfdetect.keywords.lists import Keyword
from sfdetect.keywords.model import KeywordModel
from sfdetect.lexicon.dictionary import Dictionary, entry_form

TARGET = [
    ("med", "doktè", "doctor"),
    ("water", "dlo", "water"),
    ("water", "पानी", "water"),
    ("water", "ማይ", "water"),
    ("food", "መግቢ", "food"),
    ("food", "beela'e", "hungry"),
    ("food", "manje", "food"),
    ("infra", "pon kase", "broken bridge"),
]
MODEL = KeywordModel(
    ("food", "infra", "med", "water"),
    [Keyword("water", "no water"), Keyword("infra", "water pipes burst"), Keyword("med", "pain")],
    [Keyword(name, entry_form(phrase), gloss) for name, phrase, gloss in TARGET],
    Dictionary([("we", "nou"), ("need", "bezwen"), ("hello", "bonjou"), ("the", "the")]),
)
PIECES = ["dlo", "pon", "kase", "no water", "doktè", "ማይ", "Dr.", " ", "\n", "። ", ". ", "'", "😀"]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=12).map("".join)


@pytest.mark.parametrize(
    ("text", "types"),
    [
        ("Nou bezwen doktè", ("med",)),
        ("Nou bezwen DOKTE\u0300", ("med",)),
        ("पानी नहीं है", ("water",)),
        ("Ummanni beela’e", ("food",)),
        ("Nou bezwen 'dlo'", ("water",)),
        ("ማይ፡የለን፡፡መግቢ፡የለን፡፡", ("food", "water")),
        ("no water pipes burst", ("infra", "water")),
        ("pon \n kase", ("infra",)),
        ("Nou bezwen pon. Kase", ()),
        ("Nou bezwen pain", ()),
        ("She is in the house and in pain", ("med",)),
        ("", ()),
    ],
)
def test_types(text, types):
    assert MODEL.predict([text])[0].types == types


def test_evidence_has_the_original_words_and_a_gloss():
    (frame,) = MODEL.predict(["😀 PON  kase!"])[0].frames
    (found,) = frame.evidence
    assert (found.start, found.end, found.text) == (2, 11, "PON  kase")
    assert found.gloss == "broken bridge"


def test_distinct_keywords_raise_the_score_and_repeats_do_not():
    scores = [row.scores["water"] for row in MODEL.predict(["dlo", "dlo dlo", "dlo ማይ"])]
    assert scores == [0.5, 0.5, 0.75]


def test_danger_to_life_comes_first():
    doctor, food, greeting = MODEL.predict(["doktè", "manje", "bonjou"]).priority
    assert doctor > food > greeting


def test_a_text_in_unknown_words_is_unread():
    results = MODEL.predict(["Xqzt vvbn", "Bonjou xqzt", "dlo qq ww xx yy zz vv", ""])
    assert results.unread.tolist() == [True, False, False, False]


def test_no_texts():
    assert list(MODEL.predict([])) == []


@given(st.lists(texts, min_size=1, max_size=5))
def test_a_result_stands_alone_and_its_evidence_is_in_the_text(batch):
    for text, result in zip(batch, MODEL.predict(batch), strict=True):
        assert result == MODEL.predict([text])[0]
        assert tuple(frame.type for frame in result.frames if frame.evidence) == result.types
        for frame in result.frames:
            assert all(text[found.start : found.end] == found.text for found in frame.evidence)
