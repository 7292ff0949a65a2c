"""Everything that decides a few-shot run. It imports no neural framework, so help stays quick."""

from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from sfdetect.errors import InputError
from sfdetect.pretrained import ENGLISH_ENCODER

Variant = Literal["paper", "released", "off"]
Method = Literal["proact", "proto", "interintra", "dmb"]
EncoderName = Literal["bertmlp", "bertgcn", "blend"]
SecondTask = Literal["memory", "fresh", "off"]
Optimiser = Literal["adam", "sgd"]

BERT = "google-bert/bert-base-cased"
BLEND_MODELS = ("sentence-transformers/all-mpnet-base-v2", ENGLISH_ENCODER)
PAPER_WIDTH = 1024


class Settings(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    encoder: EncoderName
    models: tuple[str, ...] = Field(min_length=1)
    method: Method = "proact"
    second_task: SecondTask = "memory"
    attention: Variant = "paper"
    consistency: Variant = "released"
    alpha: float = Field(10.0, ge=0)
    fold: int = Field(0, ge=0)
    ways: int = Field(18, ge=2)
    shots: int = Field(5, ge=1, le=100)
    episodes: int = Field(ge=0)
    optimiser: Optimiser = "adam"
    rate: float = Field(gt=0)
    width: int = Field(32, ge=1, le=PAPER_WIDTH)
    seed: int = Field(0, ge=0, lt=2**32)


_ENCODER_DEFAULTS: dict[str, dict[str, Any]] = {
    "bertmlp": {"models": (BERT,), "episodes": 300, "rate": 1e-4},
    "bertgcn": {"models": (BERT,), "episodes": 80, "rate": 1e-4},
    "blend": {"models": BLEND_MODELS, "episodes": 60, "rate": 0.05},
}


def choose_settings(encoder: str = "blend", **given: Any) -> Settings:
    """The encoder's defaults, overridden by each value given that is not None."""
    given = {name: value for name, value in given.items() if value is not None}
    if given.get("method", "proact") != "proact" or given.get("second_task") == "off":
        switches = dict.fromkeys(("second_task", "attention", "consistency"), "off")
        for name in switches:
            if given.get(name, "off") != "off":
                raise InputError(
                    f"{_option(name)} needs the method proact with a second task. Leave it out."
                )
        given |= switches
    try:
        settings = Settings(encoder=encoder, **_ENCODER_DEFAULTS.get(encoder, {}) | given)  # type: ignore[arg-type]
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{_option(str(fault['loc'][0]))}: {fault['msg']}.") from error
    if encoder != "blend" and len(settings.models) > 1:
        raise InputError(f"{encoder} reads one pretrained model. Give --model once.")
    return settings


def _option(name: str) -> str:
    return "--" + name.replace("_", "-")
