import pytest
from hypothesis import given
from hypothesis import strategies as st

from sfdetect.text import fold, sentences, symbols, tokens, word_spans, words
from sfdetect.text.passages import passages, sample_passages

AWKWARD = "ab Dr.!?'’ʼ:፡።\n\u0300\u00a0\u2028\x1c3ማይपानीน้ำ水)\"-"
TEXTS = st.text(AWKWARD, max_size=30) | st.text(max_size=30)


@pytest.mark.parametrize(
    ("spellings", "expected"),
    [
        (["Nou bezwen doktè", "NOU bezwen dokte\u0300"], ["nou", "bezwen", "dokte"]),
        (["पानी नहीं है"], ["पानी", "नहीं", "है"]),
        (["Ummanni beela'e", "Ummanni beela’e", "Ummanni beelaʼe"], ["ummanni", "beela'e"]),
        (["bezwen 'dlo'", "bezwen ʼdloʼ", "bezwen “dlo”"], ["bezwen", "dlo"]),
        (["ሓገዝ ጸገም", "ሃገዝ ፀገም"], ["ሀገዝ", "ጸገም"]),
        (["مَاء", "مـاء"], ["ماء"]),
        (["我们需要水"], ["我们", "需要", "水"]),
    ],
)
def test_ways_of_typing_give_the_same_words(spellings, expected):
    assert [words(text) for text in spellings] == [expected] * len(spellings)


@pytest.mark.parametrize("text", ["ማይ የለን። መግቢ የለን።", "ማይ፡የለን፡፡መግቢ፡የለን፡፡", "ማይ የለን:: መግቢ የለን::"])
def test_ethiopic_punctuation_as_people_type_it(text):
    assert [words(sentence) for sentence in sentences(text)] == [["ማይ", "የለን"], ["መግቢ", "የለን"]]


def test_titles_and_decimals_do_not_end_a_sentence():
    assert sentences('Dr. Pyè di 3.5 km. "Vini!" Mèsi') == ["Dr. Pyè di 3.5 km.", "Vini!", "Mèsi"]


@given(TEXTS)
def test_a_text_is_the_sum_of_its_chunks(text):
    by_chunk = [token.symbol for chunk in text.split() for token in tokens(chunk)]
    assert [token.symbol for token in tokens(text)] == by_chunk


@given(TEXTS)
def test_offsets_point_at_the_words(text):
    assert [token.symbol for token in tokens(text)] == symbols(text)
    assert [fold(text[start:end]) for start, end in word_spans(text)] == words(text)


def test_passages_keep_a_message_whole_and_cut_an_article():
    assert list(passages("Bonjou. Nou bezwen dlo!")) == ["Bonjou. Nou bezwen dlo!"]
    article = "Nou bezwen anpil dlo jodi a. " * 30 + "san pwen " * 200
    cut = list(passages(article))
    assert max(map(len, cut)) <= 400
    assert words(" ".join(cut)) == words(article)


def test_more_text_changes_a_sample_little():
    texts = [f"mesaj {number}" for number in range(1000)]
    before, after = sample_passages(texts[:950], 100), sample_passages(texts[::-1], 100)
    assert len(set(before) & set(after)) > 85
