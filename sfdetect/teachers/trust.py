"""How far to trust the multilingual teacher in a language, judged without labels."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sfdetect.lexicon.english import unit_rows
from sfdetect.lexicon.lexicon import SENSE_SEPARATOR, Lexicon
from sfdetect.lexicon.loanwords import sound_alikes
from sfdetect.pretrained import batches_of_one_length, device, fast_precision, load_encoder

_PAIRS = 400
_NEAREST = 5
_SOUNDS_ALIKE = 0.5
_FEWEST_PAIRS = 30

# Recognition of a language that the encoder has never seen, and of one that it knows.
_UNSEEN, _KNOWN = 0.2, 0.65
_MOST_SHARE = 0.65


def recognition(encoder: str, lexicon: Lexicon, common_first: Sequence[str]) -> float:
    """How often the encoder puts a common word close to its dictionary translation.

    Names and loanwords are left out, because any encoder recognises those.
    """
    listed = set(list(lexicon.glosses)[: lexicon.listed])
    pairs = {
        word: lexicon.glosses[word].partition(SENSE_SEPARATOR)[0]
        for word in common_first
        if word in listed
    }
    pairs = dict(list(pairs.items())[: 2 * _PAIRS])
    if len(pairs) < _FEWEST_PAIRS:
        return 0.0
    alikes = sound_alikes(list(pairs), list(pairs.values()))
    own = [word for word, (_, like) in zip(pairs, alikes, strict=True) if like < _SOUNDS_ALIKE]
    own = own[:_PAIRS]
    english = list(dict.fromkeys(pairs[word] for word in own))
    vectors = _embed(encoder, own + english)
    targets, translations = (
        unit_rows(side - side.mean(axis=0)) for side in np.split(vectors, [len(own)])
    )
    similarities = targets @ translations.T
    right = similarities[np.arange(len(own)), [english.index(pairs[word]) for word in own]]
    # With fewer pairs, chance alone would put more of them among the nearest.
    nearest = max(1, round(_NEAREST * len(own) / _PAIRS))
    return float(((similarities > right[:, None]).sum(axis=1) < nearest).mean())


def share_for(recognised: float) -> float:
    """The multilingual teacher's share of the two teachers' opinion."""
    return round(_MOST_SHARE * float(np.clip((recognised - _UNSEEN) / (_KNOWN - _UNSEEN), 0, 1)), 2)


def _embed(encoder: str, phrases: list[str]) -> NDArray[np.float32]:
    import torch

    tokenizer, model = load_encoder(encoder)
    pieces = tokenizer(phrases, truncation=True)["input_ids"]
    vectors = np.empty((len(phrases), model.config.hidden_size), np.float32)
    with torch.no_grad(), fast_precision():
        for rows in batches_of_one_length(pieces):
            states = model(torch.tensor([pieces[row] for row in rows], device=device()))[0]
            vectors[rows] = states[:, 0].float().cpu().numpy()
    return vectors
