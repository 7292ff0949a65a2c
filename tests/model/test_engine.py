from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from sfdetect import threads
from sfdetect.lexicon.learning import Embeddings
from sfdetect.lexicon.lexicon import Lexicon
from sfdetect.lexicon.spelling import rarity_among
from sfdetect.model import cnn, engine
from sfdetect.model.batches import Batcher
from sfdetect.model.card import Card
from sfdetect.model.cnn import Cnn
from sfdetect.model.network import Network
from sfdetect.model.presets import PRESETS
from sfdetect.model.reading import Reader
from sfdetect.text import fold, sentences, word_spans, words

TYPES = ("water", "food", "med")
GLOSSES = {"dlo": "water", "manje": "food", "bezwen": "need", "lopital": "hospital", "ማይ": "water"}
GLOSSES |= {"pa": "not", "gen": "have", "help": ""}
LEXICON = Lexicon(
    GLOSSES,
    phrases={"pa gen": "there is no", "pa gen dlo": "drought"},
    english=["we", "need", "water", "help", "hospital"],
    listed=len(GLOSSES),
    rarity=rarity_among(list(GLOSSES)),
)
SHAPES = PRESETS | {"even widths": replace(PRESETS["default"], widths=(2, 1, 4), filters=7)}

WORDS = st.sampled_from(
    [
        *GLOSSES,
        *LEXICON.english,
        "Pa gen DLO",
        "bèzwenn",
        "lopitall",
        "l’ap",
        "Dr.",
        "3.5",
        "ฉันหิวน้ำ",
        "ـــ",
    ]
)
GAPS = st.sampled_from([" ", " ", " ", "  ", ". ", "።", ", ", "\n", "\u00a0", "\x1f", "\x01", "-"])
TEXT = st.lists(st.tuples(WORDS | st.text(max_size=6), GAPS).map("".join), max_size=12).map("".join)
TEXTS = st.lists(TEXT, min_size=1, max_size=6)


class Pair(NamedTuple):
    network: Network
    model: Cnn


@pytest.fixture(scope="module", params=SHAPES)
def pair(request):
    """A network with random weights, and the fast model made from it."""
    preset = SHAPES[request.param]
    torch.manual_seed(0)
    vectors = torch.randn(len(LEXICON.row_glosses), 21).numpy()
    network = Network(preset, vectors.shape[1], len(TYPES) + preset.softmax).eval()
    network.subwords.data.normal_()
    network.head.weight.data *= 5
    card = Card("hat", TYPES, preset.widths, preset.softmax, "threshold", (0.2,) * 3, ())
    return Pair(network, Cnn(card, LEXICON, network.arrays() | {"vectors": vectors}))


@given(texts=TEXTS)
def test_the_fast_path_agrees_with_torch(pair, texts):
    network, model = pair
    texts = [f"{text} dlo" for text in texts]  # Training never sees a text without words.
    batcher = Batcher(texts, Embeddings(LEXICON, model.arrays["vectors"]), model.card.widths)
    batch = batcher.batch(np.arange(len(texts)))
    with torch.no_grad():
        logits, features = network(batch)
        if model.card.softmax:
            by_sentence = network.head(features).double().softmax(dim=1)[:, :-1].logit()
            logits = np.maximum.reduceat(by_sentence.numpy(), batch.text_starts.numpy())
    np.testing.assert_allclose(model.outputs(texts).logits, logits, atol=1e-4, rtol=0)


@given(texts=TEXTS)
def test_results_depend_on_neither_neighbours_nor_history(pair, texts):
    together = pair.model.predict(texts)  # This model has met every earlier example.
    for row, text in enumerate(texts):
        alone = replace(pair.model).predict([text])
        assert alone[0] == together[row]
        assert alone.scores[0].tolist() == together.scores[row].tolist()


def test_results_survive_forgetting_and_threads(pair, monkeypatch):
    texts = [f"Nou pa gen dlo{n}, ni manje {n % 7}. Help bezwen{n % 50} ማይ" for n in range(300)]
    expected = list(replace(pair.model).predict(texts))
    monkeypatch.setattr(engine, "_TABLE_BYTES", 30_000)
    monkeypatch.setattr(threads, "_FEWEST_FOR_A_THREAD", 3)
    monkeypatch.setattr(cnn, "_CHARACTERS_AT_ONCE", 900)
    cramped = replace(pair.model)
    with ThreadPoolExecutor(3) as pool:
        assert all(pool.map(lambda _: list(cramped.predict(texts)) == expected, range(3)))


@given(texts=TEXTS)
def test_reading_by_chunks_finds_the_words_and_sentences_of_the_whole_text(texts):
    (numbers, sentence_starts, text_starts), new = Reader(LEXICON).read(texts)
    spellings = new.words.unpack()
    for row, text in enumerate(texts):
        first, last = sentence_starts[text_starts[row : row + 2]]
        assert [spellings[number] for number in numbers[first:last]] == words(text)
        assert text_starts[row + 1] - text_starts[row] == len(sentences(text))


@given(texts=TEXTS)
def test_evidence_quotes_whole_words_and_phrases(pair, texts):
    for prediction in pair.model.predict(texts):
        starts, ends = zip(*word_spans(prediction.text), (-1, -1), strict=True)
        for one in (one for frame in prediction.frames for one in frame.evidence):
            assert one.text == prediction.text[one.start : one.end]
            first, last = starts.index(one.start), ends.index(one.end)
            if first < last:
                phrase = " ".join(words(prediction.text)[first : last + 1])
                assert one.gloss == LEXICON.phrases[phrase]
            elif fold(one.text) in GLOSSES:
                assert one.gloss == (GLOSSES[fold(one.text)] or None)


def test_evidence_is_the_word_that_the_network_responds_to():
    vectors = np.eye(len(LEXICON.row_glosses), 1, dtype=np.float32)
    one, zero = np.ones((1, 1), np.float32), np.zeros(1, np.float32)
    arrays = {"vectors": vectors, "taps": one, "head": 4 * one, "subwords": one[:, :0]}
    arrays |= {"filter_bias": zero, "head_bias": zero - 2}
    model = Cnn(Card("hat", ("water",), (1,), False, "threshold", (0.5,), ()), LEXICON, arrays)
    texts = ["Manje.  Nou bezwen (DLÒ)!", "manje", "", "Mwen di:\nPa  gen dlo"]
    found = [
        [(one.start, one.text, one.gloss) for frame in frames for one in frame.evidence]
        for frames in model.predict(texts).frames
    ]
    assert found == [[(20, "DLÒ", "water")], [], [], [(9, "Pa  gen dlo", "drought")]]
