"""`POST /predict` and the health check."""

from typing import Annotated, Literal

import orjson
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field, StringConstraints, ValidationError

from sfdetect import __version__
from sfdetect.formats.limits import MESSAGE_CHARACTERS
from sfdetect.formats.outputs import json_rows
from sfdetect.pipeline.tagger import Model
from sfdetect.records import Frame
from sfdetect.web.guards import BODY_BYTES
from sfdetect.web.live_model import LiveModel

MOST_TEXTS = 10_000
_TEXTS_AT_ONCE = 500
EXAMPLE = '{"texts": ["We need drinking water"]}'


class Texts(BaseModel):
    texts: list[Annotated[str, StringConstraints(max_length=MESSAGE_CHARACTERS)]] = Field(
        max_length=MOST_TEXTS, fail_fast=True, examples=[orjson.loads(EXAMPLE)["texts"]]
    )


class Row(BaseModel):
    """The result for one text."""

    id: str = Field(description="The text's position in the request, from 1.")
    text: str = Field(description="The text as it was sent.")
    types: list[str] = Field(description="The situations that it reports.")
    scores: dict[str, float] = Field(description="From 0 to 1, for every type.")
    priority: float = Field(description="From 0 to 1. Read the highest first.")
    unread: bool = Field(description="Too few words are known to judge. A person should read it.")
    frames: list[Frame] = Field(
        description="One for each type. Offsets count Unicode code points, end exclusive."
    )
    answered: bool = Field(False, description="Present when the types are a speaker's answer.")


class Health(BaseModel):
    """The state of the server."""

    status: Literal["ok", "stale"] = Field(
        description="Stale: a changed model cannot be opened, so the earlier one still answers."
    )
    problem: str | None = Field(description="Why it is stale.")
    version: str = Field(description="Of sfdetect.")
    types: tuple[str, ...] = Field(description="The types that the model tells apart.")


class Refusal(BaseModel):
    """The body of every error."""

    detail: str = Field(description="What is wrong, and what to do.")


_REFUSALS = {
    400: "The body is not JSON in UTF-8.",
    401: "The token is missing or wrong.",
    403: "The request comes from another site, or names another host.",
    413: f"Over {BODY_BYTES:,} bytes, {MOST_TEXTS:,} texts, or {MESSAGE_CHARACTERS:,} characters "
    "in one text.",
    422: "The body has no list of strings under texts.",
}


def endpoint_routes(model: LiveModel) -> APIRouter:
    routes = APIRouter()

    def tag(tagger: Model, texts: list[str], first: int) -> list:
        part = texts[first : first + _TEXTS_AT_ONCE]
        ids = [str(number) for number, _ in enumerate(part, first + 1)]
        return json_rows(ids, tagger.predict(part))

    # The body is read here, not by FastAPI, whose errors repeat the input and which would refuse
    # a gateway that sends no content type.
    @routes.post(
        "/predict",
        summary="Say which situations each text reports",
        response_model=list[Row],
        response_description="A list with a Row for each text, in order.",
        responses={code: {"model": Refusal, "description": why} for code, why in _REFUSALS.items()},
        openapi_extra={
            "requestBody": {
                "required": True,
                "content": {"application/json": {"schema": Texts.model_json_schema()}},
            }
        },
    )
    async def predict(request: Request) -> Response:
        texts = await run_in_threadpool(_texts_in, await request.body())
        tagger, rows = await run_in_threadpool(model.current), []
        # In parts, so that a large request holds up neither the others nor Ctrl+C.
        for first in range(0, len(texts), _TEXTS_AT_ONCE):
            rows += await run_in_threadpool(tag, tagger, texts, first)
        return Response(orjson.dumps(rows), media_type="application/json")

    @routes.get("/health", summary="Check that a model is loaded", response_description="Health.")
    def health() -> Health:
        types = model.current().type_names
        status: Literal["ok", "stale"] = "stale" if model.problem else "ok"
        return Health(status=status, problem=model.problem, version=__version__, types=types)

    return routes


def _texts_in(body: bytes) -> list[str]:
    try:
        return Texts.model_validate_json(body.decode("utf-8-sig")).texts
    except UnicodeDecodeError:
        raise HTTPException(400, "The body is not UTF-8. Encode it as UTF-8.") from None
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
    match fault["type"], fault["loc"]:
        case "json_invalid", _:
            raise HTTPException(400, f"{fault['msg']}. Send a body like {EXAMPLE}.")
        case "too_long", _:
            raise HTTPException(413, f"There are over {MOST_TEXTS:,} texts. Send fewer at a time.")
        case "string_too_long", (_, int(row)):
            raise HTTPException(
                413, f"Text {row + 1} has over {MESSAGE_CHARACTERS:,} characters. Split it."
            )
        case _, (_, int(row)):
            raise HTTPException(422, f"Text {row + 1} is not a string. Send a body like {EXAMPLE}.")
    raise HTTPException(422, f"The body needs a list under texts, like {EXAMPLE}.")
