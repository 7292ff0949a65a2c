import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sfdetect.text import vocabulary
from sfdetect.text.packed import pack
from sfdetect.text.vocabulary import MISSING, Vocabulary

STRINGS = st.lists(st.text("ab ß\n\0ማ😀\ud800", max_size=4) | st.text(max_size=9), max_size=40)


@given(STRINGS, STRINGS)
def test_packed_strings_behave_as_strings(first, second):
    packed, strings = pack(first).followed_by(pack(second)), first + second
    assert packed.unpack() == strings
    assert packed.take(np.arange(len(strings))[::-1].copy()).unpack() == strings[::-1]
    assert packed.translate(str.upper).unpack() == [string.upper() for string in strings]
    assert packed.consist_of(str.isalpha).tolist() == [string.isalpha() for string in strings]


@given(st.lists(STRINGS, max_size=4))
def test_a_vocabulary_numbers_as_a_dict_would(rounds):
    table, expected = Vocabulary(), {}
    for strings in rounds:
        assert table.find(pack(strings)).tolist() == [expected.get(s, MISSING) for s in strings]
        numbers = [expected.setdefault(string, len(expected)) for string in strings]
        assert table.add(pack(strings)).tolist() == numbers
    assert table.strings().unpack() == list(expected)


def test_strings_with_the_same_hash_keep_their_own_numbers():
    # Among this many, some 32-bit hashes are all but sure to agree.
    strings, table = (
        pack([f"{n * n:x}" for n in range(8 * vocabulary._STRINGS_AT_ONCE)]),
        Vocabulary(),
    )
    assert (table.add(strings) == np.arange(strings.size)).all()
    assert (table.find(strings) == np.arange(strings.size)).all()
