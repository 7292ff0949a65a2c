"""The network's shape and how it is trained, for each preset."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Preset:
    """Any of these can be set under `[default]` or `[paper]` in a project's settings."""

    sources: tuple[str, ...]
    widths: tuple[int, ...]
    filters: int
    """How many for each entry of `widths`. Repeating a width gives it more."""
    subword_width: int
    """The size of the trainable n-gram vector beside each word's fixed one; 0 for none."""
    softmax: bool
    dropout: float
    word_dropout: float
    reversal: float
    """The most that the language head's reversed gradient weighs; 0 turns the head off."""
    learning_rate: float
    rate_decay: bool
    batch_size: int
    epochs: int
    patience: int
    aggregate: str


PRESETS = {
    "default": Preset(
        sources=("O", "D", "A"),
        widths=(1, 1, 1, 3),
        filters=48,
        subword_width=32,
        softmax=False,
        dropout=0.1,
        word_dropout=0.1,
        reversal=0.0,
        learning_rate=0.006,
        rate_decay=True,
        batch_size=128,
        epochs=4,
        patience=4,
        aggregate="threshold",
    ),
    "paper": Preset(
        sources=("O", "E", "T", "A"),
        widths=(3, 4, 5),
        filters=300,
        subword_width=0,
        softmax=True,
        dropout=0.2,
        word_dropout=0.0,
        reversal=0.1,
        learning_rate=0.001,
        rate_decay=False,
        batch_size=128,
        epochs=30,
        patience=1,
        aggregate="top-k",
    ),
}
