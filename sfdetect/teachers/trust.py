"""How far to trust the multilingual teacher in a language, judged without labels."""

from collections.abc import Sequence

import numpy as np

from sfdetect.lexicon.dictionary import Dictionary
from sfdetect.lexicon.english import unit_rows
from sfdetect.lexicon.loanwords import sound_alikes
from sfdetect.lexicon.senses import weigh_senses
from sfdetect.pretrained import embed_phrases

_PAIRS = 400
_NEAREST = 5
_SOUNDS_ALIKE = 0.5
_FEWEST_PAIRS = 30

# Recognition of a language that the encoder has never seen, and of one that it knows.
_UNSEEN, _KNOWN = 0.2, 0.65
_MOST_SHARE = 0.65


def recognition(encoder: str, dictionary: Dictionary, common_first: Sequence[str]) -> float:
    """How often the encoder puts a common word close to its dictionary translation.

    Names and loanwords are left out, because any encoder recognises those.
    """
    senses = weigh_senses(dictionary)
    listed = [word for word in common_first if word in senses][: 2 * _PAIRS]
    pairs = {word: max(senses[word], key=senses[word].__getitem__) for word in listed}
    alikes = sound_alikes(listed, list(pairs.values())) if listed else []
    own = [word for word, (_, like) in zip(listed, alikes, strict=True) if like < _SOUNDS_ALIKE]
    own = own[:_PAIRS]
    if len(own) < _FEWEST_PAIRS:
        return 0.0
    english = list(dict.fromkeys(pairs[word] for word in own))
    sides = np.split(embed_phrases(encoder, own + english), [len(own)])
    targets, translations = (unit_rows(side - side.mean(axis=0)) for side in sides)
    similarities = targets @ translations.T
    right = similarities[np.arange(len(own)), [english.index(pairs[word]) for word in own]]
    # With fewer pairs, chance alone would put more of them among the nearest.
    nearest = max(1, round(_NEAREST * len(own) / _PAIRS))
    return float(((similarities > right[:, None]).sum(axis=1) < nearest).mean())


def share_for(recognised: float) -> float:
    """The multilingual teacher's share of the two teachers' opinion."""
    return round(_MOST_SHARE * float(np.clip((recognised - _UNSEEN) / (_KNOWN - _UNSEEN), 0, 1)), 2)
