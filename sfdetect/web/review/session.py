"""The review page's two jobs, joined to the speaker library."""

from collections.abc import Sequence
from pathlib import Path

from sfdetect.errors import InputError, ProjectError
from sfdetect.formats.language_codes import language_name
from sfdetect.model.storage import load_card
from sfdetect.pipeline.asking import Suggester, choose_words
from sfdetect.pipeline.current import is_current
from sfdetect.project import Project
from sfdetect.project.layout import MODEL
from sfdetect.project.speaker_words import read_words
from sfdetect.speaker.answers import AnswerStore
from sfdetect.speaker.screening import MessageScreen
from sfdetect.speaker.selection import Question, select_messages
from sfdetect.speaker.words import WordQuestion, forget_words, record_words
from sfdetect.web.review.deck import Deck, Item, Undo
from sfdetect.web.review.items import message_item, word_item
from sfdetect.web.review.retraining import Retraining

_MESSAGES_AT_ONCE = 100
_WORDS_AT_ONCE = 360


class Review:
    def __init__(self, project: Project) -> None:
        self._root: Path = project.root
        self.language = language_name(project.settings.language)
        self.messages = Deck(self._choose_messages, _MESSAGES_AT_ONCE)
        self.words = Deck(self._choose_words, _WORDS_AT_ONCE)
        self.retraining = Retraining(project)
        self._chosen_by: str | None = None

    @property
    def _project(self) -> Project:
        """Opened afresh, since its settings may change while the server runs."""
        return Project(self._root)

    def next_message(self, speaker: str) -> Item[Question] | None:
        version = load_card(self._root / MODEL).training["inputs"]
        if version != self._chosen_by and is_current(self._project):
            self.messages.drop_waiting()  # A retrained model has other doubts.
            self._chosen_by = version
        return self.messages.current(speaker)

    def answer_message(
        self, speaker: str, key: str, correct: bool, types: Sequence[str] | None
    ) -> None:
        def save(question: Question) -> Undo:
            store = AnswerStore(self._project)
            recorded = store.record(
                question.message,
                speaker,
                suggested=question.suggested,
                correct=correct,
                types=types,
            )
            return lambda: None if recorded.unchanged else store.undo(speaker)

        self.messages.settle(speaker, key, save)

    def answer_word(self, speaker: str, key: str, typed: str, correct: bool | None) -> None:
        def save(question: WordQuestion) -> Undo:
            if not (verdicts := question.verdicts(typed, correct)):
                raise InputError("Type a word, or skip this one.")
            project = self._project
            MessageScreen(project).refuse(typed, "Your answer")
            before = set(read_words(project))
            record_words(project, verdicts)
            after = set(read_words(project))

            def undo() -> None:
                forget_words(project, after.intersection(verdicts) - before)
                record_words(project, before - after)

            return undo

        self.words.settle(speaker, key, save)

    def messages_answered(self) -> int:
        return AnswerStore(self._project).counts().messages

    def words_answered(self) -> int:
        return len(read_words(self._project))

    def close(self) -> None:
        self.retraining.stop()

    def _choose_messages(self, n: int) -> list[Item[Question]]:
        project = self._with_current_model()
        model = Suggester(project)
        questions = select_messages(project, model, n)
        self._chosen_by = model.cnn.card.training["inputs"]
        results = model.predict([one.text for one in questions])
        return [
            message_item(question, frames, results.type_names)
            for question, frames in zip(questions, results.frames, strict=True)
        ]

    def _choose_words(self, n: int) -> list[Item[WordQuestion]]:
        return list(map(word_item, choose_words(self._with_current_model(), n)))

    def _with_current_model(self) -> Project:
        """Choosing needs a model that knows the latest words, and would train it in the server."""
        if not is_current(self._project):
            self.retraining.start()
            if problem := self.retraining.wait():
                raise ProjectError(problem)
        return self._project
