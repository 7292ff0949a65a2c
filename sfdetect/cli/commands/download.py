"""`sfdetect download`."""

import click


@click.command()
@click.option("--light", is_flag=True, help="Only the 90 MB English encoder.")
@click.option("--language", metavar="CODE", help="Also this language's GATITOS dictionary.")
def command(light: bool, language: str | None) -> None:
    """Fetch the pretrained encoders now, so that later work needs no connection.

    \b
    Example:
      sfdetect download --light --language ti
    """
    from sfdetect.lexicon.gatitos import fetch_dictionary
    from sfdetect.pretrained import ENGLISH_ENCODER, MULTILINGUAL_ENCODER, fetch

    dictionaries = [fetch_dictionary(language)] if language else []
    for path in dictionaries + fetch(ENGLISH_ENCODER, *[] if light else [MULTILINGUAL_ENCODER]):
        click.echo(path)
