"""`sfdetect report`."""

from pathlib import Path

import click

from sfdetect.cli.options import EXISTING_FILE, OUTPUT_FILE


@click.command()
@click.argument("predictions", type=EXISTING_FILE, required=False)
@click.option(
    "-o",
    "--output",
    type=OUTPUT_FILE,
    metavar="FILE.html",
    help="Default: report.html or report-confidential.html, beside the predictions.",
)
@click.option(
    "--messages",
    is_flag=True,
    help="Write the team's confidential page, which also lists the messages by priority.",
)
@click.pass_obj
def command(folder: Path, predictions: Path | None, output: Path | None, messages: bool) -> None:
    """Write a web page of needs by type, place and time.

    It opens offline and quotes no message, so it can be forwarded. Without PREDICTIONS, it tags
    the project's --eval, or else its first text file.

    \b
    Examples:
      sfdetect report
      sfdetect report tagged.jsonl --messages -o team.html
    """
    from sfdetect.project import SETTINGS_FILE, Project, project_at
    from sfdetect.web.report import MESSAGES_FILE, REPORT_FILE, write_report

    if predictions is None:
        from sfdetect.pipeline.own_predictions import ensure_eval_predictions
        from sfdetect.whole_job import refresh_reports

        if output is None:
            click.echo(refresh_reports(Project(folder), messages))
            return
        predictions = ensure_eval_predictions(Project(folder))
    project = project_at(folder) if folder != Path() or (folder / SETTINGS_FILE).exists() else None
    output = output or predictions.with_name(MESSAGES_FILE if messages else REPORT_FILE)
    write_report(predictions, output, project=project, messages=messages)
    click.echo(output)
