import click


@click.command()
@click.argument("search", required=False, default="")
def command(search: str) -> None:
    """List the languages that need no dictionary of your own.

    For these, leave out --dictionary, and a GATITOS list of about 4,000 words is fetched. Any other
    language works with a dictionary that you bring. SEARCH is a code, or part of a name.

    \b
    Examples:
      sfdetect languages
      sfdetect languages tigr
    """
    from sfdetect.lexicon.gatitos import word_lists
    from sfdetect.text import fold

    wanted = fold(search)
    found = [
        item
        for item in word_lists()
        if wanted in (fold(item.code), item.language) or wanted in fold(item.name)
    ]
    if not found:
        raise click.ClickException(
            f'No word list matches "{search}". Give a dictionary of your own with --dictionary.'
        )
    for item in sorted(found, key=lambda item: fold(item.name)):
        click.echo(f"{item.language}  {item.code:<9} {item.name}")
