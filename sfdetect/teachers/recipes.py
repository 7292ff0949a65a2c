"""The two teachers.

Cached weights are named after the recipe, so any change to fine-tuning belongs in it.
"""

from dataclasses import dataclass

from sfdetect.pretrained import ENGLISH_ENCODER, MULTILINGUAL_ENCODER


@dataclass(frozen=True)
class Recipe:
    encoder: str
    gloss: bool
    """It reads a text's word-by-word English gloss, not the text."""
    frozen_layers: int
    epochs: int
    learning_rate: float


GLOSS = Recipe(ENGLISH_ENCODER, gloss=True, frozen_layers=0, epochs=3, learning_rate=1e-4)
# Its lower layers hold the alignment between languages, which English alone would wear away.
MULTILINGUAL = Recipe(MULTILINGUAL_ENCODER, False, frozen_layers=6, epochs=2, learning_rate=5e-5)
