"""The GATITOS word lists (Jones et al. 2023, CC BY 4.0), for users who have no dictionary."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path

from sfdetect.errors import UnavailableError
from sfdetect.formats.language_codes import language_name, macrolanguage, normalise, same_language
from sfdetect.formats.tables import read_table
from sfdetect.resources import cache_path, data_path

MIRROR_VARIABLE = "SFDETECT_GATITOS_MIRROR"
_HOME = (
    "https://raw.githubusercontent.com/google-research/url-nlp/"
    "3622039cf51f7eeffa58b957332a8e8c337981d7/gatitos"
)
_SCRIPTS = {
    "Arab": "Arabic",
    "Deva": "Devanagari",
    "Latn": "Latin",
    "Mtei": "Meitei",
    "Nkoo": "N'Ko",
}
_TIMEOUT_SECONDS = 30

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class WordList:
    code: str
    """The list's own BCP 47 tag, such as `ti` or `bm-Nkoo`."""
    language: str
    """The three-letter ISO 639 code."""
    size: int
    sha256: str

    @property
    def name(self) -> str:
        script = _SCRIPTS.get(self.code.partition("-")[2])
        return language_name(self.language) + (f", in {script} script" if script else "")

    @property
    def file_name(self) -> str:
        return f"en_{self.code}.tsv"


def word_lists() -> list[WordList]:
    rows = read_table(data_path("gatitos.tsv")).rows
    return [WordList(code, language, int(size), sha256) for code, language, size, sha256 in rows]


def find_word_list(language: str) -> WordList:
    """The list with this very tag, else the language's own, else that of its macrolanguage."""
    code, lists = normalise(language), word_lists()
    tag = language.strip().lower().replace("_", "-")
    own = sorted((item for item in lists if item.language == code), key=lambda item: len(item.code))
    group = [item for item in lists if item.language == macrolanguage(code)]
    if found := [item for item in lists if item.code.lower() == tag] or own or group:
        return found[0]
    varieties = [
        f"{item.language} ({item.name})" for item in lists if same_language(item.language, code)
    ]
    raise UnavailableError(
        f"GATITOS has no word list for {language_name(code)} ({code}). Give your own with "
        "--dictionary: a table of English words and their translations, or a file from kaikki.org. "
        + (
            f"There are lists for its varieties {', '.join(varieties)}."
            if varieties
            else "`sfdetect languages` shows the lists on offer."
        )
    )


def fetch_dictionary(language: str) -> Path:
    """The language's list in the cache, downloaded first unless a sound copy is there."""
    import pooch

    word_list = find_word_list(language)
    url = f"{(os.environ.get(MIRROR_VARIABLE) or _HOME).rstrip('/')}/{word_list.file_name}"
    logger.info("Using the GATITOS word list for %s.", word_list.name)
    pooch.get_logger().setLevel(logging.WARNING)
    try:
        return Path(
            pooch.retrieve(
                url,
                known_hash=f"sha256:{word_list.sha256}",
                fname=word_list.file_name,
                path=cache_path("gatitos"),
                downloader=pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS),
            )
        )
    except OSError as error:
        raise UnavailableError(
            f"{url} could not be fetched ({type(error).__name__}). Check the connection, set "
            f"{MIRROR_VARIABLE} to a mirror, or copy the file here and give it with --dictionary."
        ) from error
    except ValueError as error:
        raise UnavailableError(
            f"What came from {url} does not match its checksum, so it was thrown away. A network's "
            "sign-in page may be in the way. Try again, or give a file with --dictionary."
        ) from error
