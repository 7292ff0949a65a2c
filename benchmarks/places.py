"""Time the place finder on a track, in processor time, and list a sample of its matches.

python benchmarks/places.py DATA/tracks/hat --country HT
"""

import random
import tempfile
import time
from pathlib import Path

import click

from sfdetect.formats.messages import read_messages
from sfdetect.places.finder import PlaceFinder
from sfdetect.places.stage import ensure_places
from sfdetect.project import SETTINGS_FILE, Project
from sfdetect.project.settings import write_settings
from sfdetect.text.private import mask_contacts

CONTEXT = 45


@click.command()
@click.argument("track", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--country", required=True)
@click.option("--file", default="unlabelled.csv", show_default=True, help="The texts to search.")
@click.option("--sample", default=100, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(track: Path, country: str, file: str, sample: int, seed: int) -> None:
    """TRACK is named after its language, and holds dictionary.tsv and unlabelled.csv."""
    with tempfile.TemporaryDirectory() as folder:
        settings = {
            "language": track.name,
            "country": country,
            "dictionaries": [str(track / "dictionary.tsv")],
            "texts": [str(track / "unlabelled.csv")],
        }
        write_settings(Path(folder, SETTINGS_FILE), settings)
        started = time.process_time()
        table = ensure_places(Project(folder))
        click.echo(f"built in {time.process_time() - started:.1f} s")
        finder = PlaceFinder.load(table)

    texts = [text for batch in read_messages(track / file) for text in batch.texts]
    # Shuffled before matching, so that a small change to the finder keeps most of the sample.
    random.Random(seed).shuffle(texts)
    for words in ("new", "seen"):
        started = time.process_time()
        places = [finder.find(text) for text in texts]
        click.echo(f"{len(texts) / (time.process_time() - started):,.0f} texts/s on {words} words")

    matches = [(text, place) for text, place in zip(texts, places, strict=True) if place]
    click.echo(f"{len(matches)} of {len(texts)} texts have a place")
    for number, (text, place) in enumerate(matches[:sample], 1):
        text = mask_contacts(text)
        before, after = text[: place.start][-CONTEXT:], text[place.end :][:CONTEXT]
        click.echo(" ".join(f"{number}. {place.name}: {before}[{place.text}]{after}".split()))


if __name__ == "__main__":
    main()
