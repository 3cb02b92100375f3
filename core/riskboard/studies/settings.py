"""Everything that decides a study's result besides the data. A model file records it, so that the study can be repeated."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import Field, JsonValue, TypeAdapter, ValidationError

from riskboard.cohorts.cohort import Cohort
from riskboard.errors import InputError
from riskboard.evaluation.groups import Thresholds
from riskboard.models.evidence import EvidenceLevel, Kind
from riskboard.models.file import model_from_json
from riskboard.models.model import check_thresholds
from riskboard.record import Record, first_fault, json_text
from riskboard.studies.selection import Selection

Recipe = Literal["quick", "full", "published", "recalibrate"]
Progress: TypeAlias = Callable[[float, str], None]
"""Told the share of the work that is done, and what is under way."""


def silently(done: float, doing: str) -> None:
    pass


@dataclass(frozen=True)
class Result:
    """What a study gives back."""

    model: Any
    selection: Selection


class Common(Record):
    """The settings of every study."""

    name: Annotated[str, Field(max_length=100)] = ""
    source: Annotated[str, Field(max_length=500)] = ""
    public: bool = False
    """Whether the data are a public research cohort, and not the hospital's own."""
    seed: Annotated[int, Field(ge=0, lt=2**30)] = 0
    samples: Annotated[int, Field(ge=20, le=10_000)] = 1000
    """Of the bootstrap."""

    @property
    def level(self) -> EvidenceLevel:
        return EvidenceLevel.PUBLIC if self.public else EvidenceLevel.HOSPITAL

    def provenance(self, cohort: Cohort) -> tuple[EvidenceLevel, str]:
        """The level of evidence, and the data in words. Nothing that the user states lifts a simulated cohort."""
        if cohort.simulated:
            return EvidenceLevel.TEACHING, "Simulated patients"
        return self.level, self.source or "Your hospital's patients"

    @classmethod
    def of(cls, **choices: Any) -> Self:
        try:
            return cls.model_validate(choices)
        except ValidationError as error:
            raise InputError(f"The settings cannot be used ({first_fault(error)}).") from None


class Settings(Common):
    """Of a survival study."""

    recipe: Recipe = "quick"
    """`quick` and `full` are UroPredict's method. `published` is the shipped models' Cox fit with published priors."""
    external_source: Annotated[str, Field(max_length=500)] = ""
    external_horizon: Annotated[float, Field(ge=12, le=60)] = 60
    kinds: Annotated[tuple[Kind, ...], Field(min_length=1)] = ("lasso", "forest", "boosting")
    predictors: tuple[str, ...] | None = None
    """By default, every finding that at least half of the training patients have."""
    folds: Annotated[int, Field(ge=2, le=20)] = 5
    repeats: Annotated[int, Field(ge=1, le=10)] = 1
    candidates: Annotated[int, Field(ge=1, le=500)] = 8
    """How many settings of each kind of model the search tries."""
    imputations: Annotated[int, Field(ge=1, le=5)] = 3
    rounds: Annotated[int, Field(ge=1, le=20)] = 2
    """Of each chained imputation."""
    thresholds: Thresholds | None = None
    """By default, proposed from the training patients."""
    original: str = ""
    """For a recalibration, the version of the model that it started from."""

    @classmethod
    def of(cls, **choices: Any) -> Self:
        """The recipe's settings, with the given changes."""
        protocol = {"folds": 10, "repeats": 3, "candidates": 25, "rounds": 5} if choices.get("recipe") == "full" else {}
        settings = super().of(**protocol | choices)
        if settings.thresholds:
            check_thresholds(settings.thresholds)
        return settings


def recorded_settings(data: bytes) -> dict[str, Any]:
    """From a settings file, or from a model file."""
    text = json_text(data)
    if '"riskboard-model"' in text[:200]:
        return model_from_json(data).evidence.settings
    try:
        return TypeAdapter(dict[str, JsonValue]).validate_json(text)
    except ValidationError as error:
        raise InputError(f"The settings file cannot be used ({first_fault(error)}).") from None
