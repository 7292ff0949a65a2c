"""The requests that the review page makes. A reply comes only once its change is on disk."""

from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from sfdetect.web.review.deck import Deck
from sfdetect.web.review.session import Review

Job = Literal["messages", "words"]


class Asker(BaseModel):
    speaker: str = Field(min_length=1, max_length=100)


class Step(Asker):
    key: str = Field(max_length=100)
    """Of the item on show, so that a request that arrives twice counts once."""


class MessageAnswer(Step):
    correct: bool
    types: list[Annotated[str, Field(max_length=1000)]] | None = None


class WordAnswer(Step):
    typed: str = Field("", max_length=500)
    correct: bool | None = None


def review_routes(review: Review) -> APIRouter:
    routes = APIRouter(prefix="/review")
    decks: dict[Job, Deck] = {"messages": review.messages, "words": review.words}

    @routes.post("/{job}/next")
    def next_item(job: Job, asker: Asker) -> dict[str, object]:
        is_messages = job == "messages"
        item = (review.next_message if is_messages else review.words.current)(asker.speaker)
        return {
            "item": item and {"key": item.key, **item.shown},
            "answered": review.messages_answered() if is_messages else review.words_answered(),
            "canUndo": decks[job].can_undo(asker.speaker),
        }

    @routes.post("/messages/answer")
    def answer_message(answer: MessageAnswer) -> None:
        review.answer_message(answer.speaker, answer.key, answer.correct, answer.types)

    @routes.post("/words/answer")
    def answer_word(answer: WordAnswer) -> None:
        review.answer_word(answer.speaker, answer.key, answer.typed, answer.correct)

    @routes.post("/{job}/skip")
    def skip(job: Job, step: Step) -> None:
        decks[job].settle(step.speaker, step.key, None)

    @routes.post("/{job}/undo")
    def undo(job: Job, step: Step) -> None:
        decks[job].undo(step.speaker, step.key)

    @routes.get("/retraining")
    def retraining() -> dict[str, str | None]:
        return {"state": review.retraining.state, "problem": review.retraining.problem}

    @routes.post("/retraining")
    def retrain() -> dict[str, str | None]:
        review.retraining.start()
        return retraining()

    return routes
