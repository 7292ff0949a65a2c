"""What a speaker is told: in each workbook, and by `sfdetect review guide`."""

from sfdetect.project import Project
from sfdetect.project.type_definitions import read_definitions
from sfdetect.situations import describe
from sfdetect.speaker.answers import AnswerStore

TITLE = "Guide for the speaker"

_OPENING = (
    TITLE,
    "The relief team has many messages in your language and cannot read them. A computer sorts "
    "them by what people need, and your answers teach it.",
    "Work quickly. If you do not know an answer, leave it empty. Do not write that you do not "
    "know, in any language. Stop when you like: every answer helps.",
    "The messages are private. Do not forward them, and delete your copy once you have sent it "
    "back. If one tells of a life in danger now, tell the team at once.",
    "Leave the other columns as they are, save the file in the format that it came in, and send "
    "it back. If you made a mistake, correct it and send the file again.",
)
WORDS = (
    "The word sheet has three tasks",
    'translate: under "target", write the English word in your language, as people would write '
    'it in a message. "sense" and "example" show which meaning we want. Put commas between '
    "several translations.",
    'give the English: under "english", write what the word means in the example. Write a word '
    "or a short phrase, not the whole example. Skip names.",
    'yes or no?: can the word mean what "suggested" says? Write yes or no under "correct". If you '
    'know a better word, write it under "english".',
)
MESSAGES = (
    "The message sheet",
    '"suggested" is the computer\'s guess. An empty guess means that it found nothing.',
    'Under "correct", write yes if the guess is exactly right, and no if anything is wrong or '
    "missing.",
    'After a no, write all the right types under "types", or none. That teaches far more than '
    "the no alone.",
    '"We need water and tents", guessed as water: write no, and then water shelter.',
    '"I am looking for work as a nurse", guessed as med: write no, and then none.',
    '"Thank you, good night", with no guess: write yes.',
)


def guide(project: Project, *jobs: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Sections, each a title and its paragraphs. `jobs` are `WORDS`, `MESSAGES` or both."""
    added = read_definitions(project)
    types = []
    for one in map(describe, AnswerStore(project).type_names):
        description = added.get(one.name, one).description
        types.append(f"{one.name} ({one.title}){': ' if description else ''}{description}")
    return [_OPENING, *jobs, ("The types", *types)]
