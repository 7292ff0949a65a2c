"""The settings of each stage, as the tables of `sfdetect.toml` give them."""

from dataclasses import dataclass

from sfdetect.errors import ProjectError
from sfdetect.lexicon.xlingual.training import STARTS, Training
from sfdetect.project import SETTINGS_FILE
from sfdetect.project.settings import check_ranges


@dataclass(frozen=True)
class KeywordOptions:
    vectors: str = ""
    """A word2vec file of English words. Without one, the built-in vectors."""
    vocabulary: int = 200_000
    """How many words of that file are read. Such files list the commonest first."""
    mined: int = 100
    neighbours: int = 30
    similarity: float = 0.7
    affinity: float = 0.5
    """The paper's th1."""
    sense_share: float = 0.5
    """The least share of a translation's uses that must belong to the type."""

    def __post_init__(self) -> None:
        check_ranges(
            "keywords", self, vocabulary=(1, 10**8), mined=(0, 10_000), neighbours=(0, 1000)
        )
        check_ranges("keywords", self, similarity=(0, 1), affinity=(0, 1), sense_share=(0, 1))


@dataclass(frozen=True)
class BootstrapOptions:
    rounds: int = 10
    threshold: float = 0.3
    """The paper's th2."""
    closeness: float = 0.7
    """The least cosine between a new keyword and the nearest translated one."""
    per_round: int = 10
    """The most keywords that a type gains in a round."""
    sentences: int = 100
    """The size of source T."""

    def __post_init__(self) -> None:
        check_ranges("bootstrap", self, rounds=(0, 1000), threshold=(0, 2), closeness=(-1, 1))
        check_ranges("bootstrap", self, per_round=(1, 10_000), sentences=(1, 10**8))


@dataclass(frozen=True)
class DistantOptions:
    corpus: str = ""
    text_column: str = ""


@dataclass(frozen=True)
class AlignedOptions:
    """A user's own vectors, which take the place of trained embeddings."""

    english_vectors: str = ""
    target_vectors: str = ""


@dataclass(frozen=True)
class EmbedOptions(Training):
    distant_words: int = 1_000_000
    """How much of the distant corpus is read. More English would drown the target text."""

    def __post_init__(self) -> None:
        if self.start not in STARTS:
            raise ProjectError(f"[embed] in {SETTINGS_FILE}: start must be {' or '.join(STARTS)}.")
        check_ranges("embed", self, dimensions=(2, 384), window=(1, 1000), negatives=(1, 1000))
        check_ranges("embed", self, subsampling=(1e-9, 1), epochs=(0, 1000), rate=(0, 0.25))
        check_ranges("embed", self, delta=(0, 1), seed=(0, 2**63), distant_words=(0, 10**10))
