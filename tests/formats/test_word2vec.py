import gzip

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st

from sfdetect.errors import InputError
from sfdetect.formats.word2vec import WordVectors, read_word2vec, write_word2vec

SPACED = "3 2\ndlo 0.1 0.2 \ndlo potab 0.3 0.4\nsan\u2009kay 0.5 0.6\n"


def saved(folder, content, name="words.vec"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize(
    "text",
    [SPACED, "\ufeff" + SPACED, SPACED.replace("\n", "\r\n\r\n"), SPACED.removeprefix("3 2\n")],
)
def test_words_may_hold_spaces(tmp_path, text):
    found = read_word2vec(saved(tmp_path, text))
    assert found.words == ["dlo", "dlo potab", "san\u2009kay"]
    np.testing.assert_allclose(found.vectors, [[0.1, 0.2], [0.3, 0.4], [0.5, 0.6]])


@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize("name", ["words.w2v", "words.w2v.gz"])
def test_gensim_files_are_read_up_to_a_limit(tmp_path, name, binary):
    theirs = KeyedVectors(20)
    theirs.add_vectors(["ማይ", "dlo", "water"], np.random.default_rng(0).normal(size=(3, 20)))
    theirs.save_word2vec_format(str(tmp_path / name), binary=binary)
    found = read_word2vec(tmp_path / name, limit=2)
    assert found.words == ["ማይ", "dlo"]
    np.testing.assert_allclose(found.vectors, theirs.vectors[:2])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.vec", "2 2\ndlo 0.1 0.2\nkay 0.3\n", "line 3"),
        ("a.vec", "2 2\ndlo 0.1 0.2\ndlo potab 0.3\n", "line 3"),
        ("a.vec", "3 2\ndlo 0.1 0.2\n", "cut short"),
        ("a.vec", "1 2\ndlo nan 0.2\n", "'dlo' is not finite"),
        ("a.vec", "", "no word vectors"),
        ("a.bin", b"2 300\ndlo \x00\x00", "cut short"),
        ("a.vec.gz", gzip.compress(SPACED.encode(), mtime=0)[:-12], "cut short"),
        ("a.vec.gz", gzip.compress(b"", mtime=0)[:10] + b"\xff" * 20, "damaged"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read_word2vec(saved(tmp_path, content, name))


@given(st.lists(st.text(st.characters(categories=["L", "N", "P"]), min_size=1), min_size=1))
def test_what_is_written_is_read_back(tmp_path_factory, words):
    path = tmp_path_factory.getbasetemp() / "written.vec"
    vectors = np.random.default_rng(0).normal(size=(len(words), 3)).astype(np.float32)
    write_word2vec(path, WordVectors(words, vectors))
    found = read_word2vec(path)
    assert found.words == words
    np.testing.assert_allclose(found.vectors, vectors, atol=1e-4)
