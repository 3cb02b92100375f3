"""A model is a file with its evidence inside. It is plain JSON: no patient rows, no pickle, no library's own format."""

import hashlib
import json
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from riskboard.cancers import CANCERS, Cancer
from riskboard.cohorts import extras
from riskboard.errors import InputError
from riskboard.evaluation.groups import Thresholds
from riskboard.findings import Finding, Number
from riskboard.models.evidence import Evidence, EvidenceLevel, Kind
from riskboard.models.predictor import Predictor
from riskboard.record import Record, check_format
from riskboard.wording import code_label, count

FORMAT_VERSION = 1
MAX_MEGABYTES = 20


def check_thresholds(thresholds: Thresholds) -> Thresholds:
    if not 0 < thresholds[0] < thresholds[1] < thresholds[2] < 1:
        raise InputError("The three thresholds must rise, and lie between 0 and 1.")
    return thresholds


class Model(Record):
    format: Literal["riskboard-model"] = "riskboard-model"
    format_version: Literal[1] = 1
    study: str
    name: Annotated[str, Field(min_length=1, max_length=100)]
    level: EvidenceLevel
    source: Annotated[str, Field(max_length=1000)]
    """The data behind it, with its credit."""
    kind: Kind
    thresholds: Thresholds
    predictor: Predictor
    evidence: Evidence

    _rising = field_validator("thresholds")(check_thresholds)

    @model_validator(mode="after")
    def _speaks_of_its_cancer(self) -> Self:
        if self.study not in CANCERS or self.predictor.counts_death != self.cancer.counts_death:
            raise ValueError("it is not for a cancer and an outcome that Riskboard knows")
        for variable in self.predictor.variables:
            finding = self.findings.get(variable.name)
            states = {state for group in variable.groups for state in group}
            if not finding or isinstance(finding, Number) != bool(variable.points) or not states <= set(finding.states):
                raise ValueError("it uses a finding that Riskboard does not know")
        return self

    @property
    def cancer(self) -> Cancer:
        return CANCERS[self.study]

    @property
    def is_teaching(self) -> bool:
        return self.level is EvidenceLevel.TEACHING

    @cached_property
    def extras(self) -> tuple[Finding, ...]:
        return tuple(
            extras.extra(
                variable.name.removeprefix(extras.PREFIX), (state for group in variable.groups for state in group)
            )
            for variable in self.predictor.variables
            if variable.name.startswith(extras.PREFIX)
        )

    @cached_property
    def findings(self) -> dict[str, Finding]:
        return {**self.cancer.findings, **{extra.name: extra for extra in self.extras}}

    @cached_property
    def inputs(self) -> set[str]:
        """The findings that can change its risk, or put a patient outside it."""
        return self.cancer.informing(variable.name for variable in self.predictor.variables) | set(self.cancer.required)

    @cached_property
    def version(self) -> str:
        """Changes whenever any patient's risk or group would."""
        content = self.model_dump(mode="json", include={"predictor", "thresholds"})
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:8]

    @property
    def title(self) -> str:
        return f"{self.name}, version {self.version} ({self.level.label.lower()})"

    def group_label(self, group: int) -> str:
        """A risk group's name with its band."""
        low, middle, high = (f"{100 * threshold:.3g}" for threshold in self.thresholds)
        bands = f"under {low}%", f"{low}–{middle}%", f"{middle}–{high}%", f"over {high}%"
        return f"{code_label(self.cancer.group_names[group])} ({bands[group]})"

    @property
    def data(self) -> str:
        """The data behind it, in a line."""
        return f"{self.level.label}, {count(self.evidence.cohort.patients, 'patient')}: {self.source}"

    def to_json(self) -> bytes:
        return self.model_dump_json().encode() + b"\n"

    @classmethod
    def from_json(cls, data: bytes) -> "Model":
        check_format(data, "model", FORMAT_VERSION, MAX_MEGABYTES)
        return cls.parse(data, "model")
