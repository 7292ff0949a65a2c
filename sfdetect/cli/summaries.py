"""What the commands say about their work. It goes to standard error, with the log."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sfdetect.model.card import Card
    from sfdetect.pipeline.tagging import Summary
    from sfdetect.project import Project

logger = logging.getLogger(__name__)

_MOST_SHEETS = 3


def describe_tagging(summary: "Summary") -> None:
    for chosen in summary.chosen[:_MOST_SHEETS]:
        logger.info(f"Read {chosen}.")
    logger.info(
        f"Tagged {summary.messages:,} messages: {summary.typed:,} with a type, "
        f"{summary.unread:,} unread (too few known words to judge)."
    )
    if found := [f"{name} {count:,}" for name, count in summary.types.most_common() if count]:
        logger.info(", ".join(found))
    if summary.seen_before:
        logger.info(f"Left out {summary.seen_before:,} that were tagged before.")
        if not summary.messages:
            logger.warning("Nothing is new. To tag every row again, leave out --new.")
    if skipped := [f"{reason} ({count:,})" for reason, count in summary.skipped.items() if count]:
        logger.info(f"Rows with no message: {', '.join(skipped)}.")


def describe_model(card: "Card") -> None:
    logger.info(
        f"The model knows {card.training['coverage']:.0%} of the words, near spellings included."
    )
    if estimate := card.training.get("estimate"):
        measures = [
            "{} {:.0%} ({:.0%} to {:.0%})".format(name, *estimate[name])
            for name in ("precision", "recall")
            if estimate.get(name)
        ]
        logger.info(f"On {estimate['answers']:,} answers drawn at random: {', '.join(measures)}.")


def describe_sheet(sheet: Path, command: str) -> None:
    if sheet.suffix.lower() in (".csv", ".tsv"):
        logger.info("Only .xlsx holds instructions. `sfdetect review guide` prints them.")
    logger.info(f"When it comes back, run `sfdetect {command} import FILE`.")


def describe_results(project: "Project") -> None:
    from sfdetect.project.layout import WORKBOOK
    from sfdetect.web.report import MESSAGES_FILE, REPORT_FILE

    logger.info(
        f"\nIn {project.root}:\n"
        f"  {REPORT_FILE:26}the overview, which quotes no message and can be forwarded\n"
        f"  {MESSAGES_FILE:26}the messages by priority (confidential)\n"
        f"  {WORKBOOK:26}your rows with their types and evidence\n"
        "A person should review the results before anyone acts on them."
    )
