"""The stage that trains a project's cross-lingual embeddings, and the one that checks them."""

import dataclasses
import json
import logging
from collections.abc import Iterator
from pathlib import Path

from sfdetect.errors import ProjectError
from sfdetect.files import write_text
from sfdetect.formats.word2vec import write_word2vec
from sfdetect.keywords.distant import corpus_file, read_corpus
from sfdetect.keywords.options import AlignedOptions, DistantOptions, EmbedOptions
from sfdetect.lexicon.dictionary import Dictionary
from sfdetect.lexicon.xlingual.corpus import BilingualCorpus, encode_corpus
from sfdetect.lexicon.xlingual.retrieval import Retrieval, measure_retrieval
from sfdetect.lexicon.xlingual.training import train_embeddings
from sfdetect.project import SETTINGS_FILE, Project
from sfdetect.project.inputs import (
    dictionary_files,
    english_files,
    load_dictionary,
    load_english,
    load_texts,
    text_files,
)
from sfdetect.text import symbols

logger = logging.getLogger(__name__)

EMBEDDINGS = "embeddings/xlingual.vec"
RETRIEVAL = "embeddings/retrieval.json"

_POOR_TOP_5 = 0.1


def ensure_embeddings(project: Project) -> Path:
    """`embeddings/xlingual.vec`: word2vec text, with the keys `en:word` and `target:word`."""
    options = project.options("embed", EmbedOptions())

    files = aligned_files(project)

    def build(path: Path) -> None:
        from sfdetect.lexicon.xlingual.aligned import join_aligned

        corpus, dictionary = load_bilingual(project)
        trained = None if files else train_embeddings(corpus, dictionary, options)
        write_word2vec(path, trained or join_aligned(corpus, *files))

    own = {"aligned": files} if files else {}
    return project.ensure(EMBEDDINGS, _depends(project) | own, build)


def aligned_files(project: Project) -> list[Path]:
    """The English and the target file that `embed --aligned` named, if it did."""
    named = dataclasses.astuple(project.options("aligned", AlignedOptions()))
    if any(named) and not all(named):
        raise ProjectError(f"[aligned] in {SETTINGS_FILE} names one file. Name both, or neither.")
    return list(map(project.input, filter(None, named)))


def check_alignment(project: Project) -> Retrieval:
    """Retrieval in a second run, so that the stored vectors lose nothing to the check."""
    options = project.options("embed", EmbedOptions())

    def build(path: Path) -> None:
        retrieval = measure_retrieval(*load_bilingual(project), options)
        write_text(path, json.dumps(dataclasses.asdict(retrieval), indent=2) + "\n")

    path = project.ensure(RETRIEVAL, _depends(project), build)
    try:
        found = Retrieval(**json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise ProjectError(f"{path} cannot be read. Delete it to measure again.") from error
    if found.withheld and found.top_5 < _POOR_TOP_5:
        logger.warning(
            "Words outside the dictionary are poorly aligned with English. Add unlabelled text or "
            "dictionary entries%s.",
            ", or use --start english" if options.start == "random" else "",
        )
    return found


def load_bilingual(project: Project) -> tuple[BilingualCorpus, Dictionary]:
    """What the embeddings learn from."""
    dictionary = load_dictionary(project)
    target = map(symbols, load_texts(project))
    corpus = encode_corpus(_english_symbols(project), target, dictionary)
    if len(corpus.words) == 0:
        raise ProjectError(f"There is no text to learn from. Check `texts` in {SETTINGS_FILE}.")
    return corpus, dictionary


def _english_symbols(project: Project) -> Iterator[list[str]]:
    for row in load_english(project):
        yield symbols(row.text)
    if distant := corpus_file(project):
        left = project.options("embed", EmbedOptions()).distant_words
        text_column = project.options("distant", DistantOptions()).text_column
        for _, texts in read_corpus(distant, text_column):
            for found in map(symbols, texts):
                if left <= 0:
                    return
                yield found[:left]
                left -= len(found)


def _depends(project: Project) -> dict[str, object]:
    return {
        "english": english_files(project),
        "distant": corpus_file(project),
        "texts": text_files(project),
        "text_columns": [
            project.settings.text_column,
            project.options("distant", DistantOptions()).text_column,
        ],
        "dictionary": dictionary_files(project),
        "options": project.options("embed", EmbedOptions()),
    }
