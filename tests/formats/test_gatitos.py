import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from sfdetect.errors import UnavailableError
from sfdetect.formats.dictionaries import read_dictionary
from sfdetect.lexicon import gatitos

CONTENT = "water\tማይ\nfood\tመግቢ\n".encode()


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A folder that a local server offers, and an index that expects `CONTENT` for Tigrinya."""
    folder = tmp_path / "mirror"
    folder.mkdir()
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
    )
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv(gatitos.MIRROR_VARIABLE, f"http://127.0.0.1:{server.server_port}/")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("SFDETECT_CACHE", str(tmp_path / "cache"))
    entry = gatitos.WordList("ti", "tir", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())
    monkeypatch.setattr(gatitos, "word_lists", lambda: [entry])
    yield folder
    server.shutdown()
    server.server_close()


def test_a_list_is_fetched_once_and_again_only_if_damaged(mirror):
    (mirror / "en_ti.tsv").write_bytes(CONTENT)
    gatitos.fetch_dictionary("tir").write_bytes(CONTENT[:5])
    path = gatitos.fetch_dictionary("tir")
    assert read_dictionary(path, "tir") == [("water", "ማይ"), ("food", "መግቢ")]
    (mirror / "en_ti.tsv").unlink()
    assert gatitos.fetch_dictionary("TI") == path


def test_a_wrong_download_is_not_kept(mirror, tmp_path):
    (mirror / "en_ti.tsv").write_bytes(b"<html>Sign in</html>")
    with pytest.raises(UnavailableError, match="checksum"):
        gatitos.fetch_dictionary("ti")
    assert not list((tmp_path / "cache").rglob("*.tsv"))


def test_a_failed_download_says_what_to_do(mirror):
    with pytest.raises(UnavailableError, match="SFDETECT_GATITOS_MIRROR"):
        gatitos.fetch_dictionary("ti")


@pytest.mark.parametrize(
    ("language", "code"),
    [("orm", "om"), ("gaz", "om"), ("bam", "bm"), ("bm-nkoo", "bm-Nkoo"), ("ary", "ar-MA")],
)
def test_choosing_a_list(language, code):
    assert gatitos.find_word_list(language).code == code


@pytest.mark.parametrize(
    ("language", "advice"), [("ht", "--dictionary"), ("ts", "Tsonga"), ("ar", "varieties .*arz")]
)
def test_a_language_without_a_list(language, advice):
    with pytest.raises(UnavailableError, match=advice):
        gatitos.find_word_list(language)


def test_the_languages_command(cli):
    assert len(cli("languages").stdout.splitlines()) == len(gatitos.word_lists()) > 160
    assert cli("languages", "tigrinya").stdout.split() == ["tir", "ti", "Tigrinya"]
    assert "--dictionary" in cli("languages", "klingon", fails=True).stderr
