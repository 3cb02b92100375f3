"""What every model file has. It is plain JSON: no patient rows, no pickle, and no library's own format."""

import hashlib
import json
from functools import cached_property
from pkgutil import resolve_name
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from riskboard.errors import InputError
from riskboard.evaluation.bootstrap import Estimate
from riskboard.models.evidence import EvidenceLevel
from riskboard.record import Record, check_format
from riskboard.wording import count

FORMAT_VERSION = 1
MAX_MEGABYTES = 200
STUDIES = {
    "endometrial": ("Endometrial", "model:Model"),
    "kidney": ("Kidney", "model:Model"),
    "relapse-timing": ("Relapse timing", "classifier:ClassModel"),
    "fertility": ("Fertility-sparing", "classifier:ClassModel"),
    "ultrasound": ("Ultrasound", "lvsi:LvsiModel"),
    "slides": ("Slides", "subtype:SubtypeModel"),
}
"""Each study's label, and the class of its files."""


class ModelFile(Record):
    format: Literal["riskboard-model"] = "riskboard-model"
    format_version: Literal[1] = 1
    study: str
    name: Annotated[str, Field(min_length=1, max_length=100)]
    level: EvidenceLevel
    source: Annotated[str, Field(max_length=1000)]
    """The data behind it, with its credit."""

    DECIDING: ClassVar[set[str]]
    """The fields that a prediction depends on."""

    @property
    def method(self) -> str:
        raise NotImplementedError

    @property
    def patients(self) -> int:
        raise NotImplementedError

    @property
    def auc(self) -> Estimate | None:
        """On held-out patients."""
        raise NotImplementedError

    @property
    def is_teaching(self) -> bool:
        return self.level is EvidenceLevel.TEACHING

    @cached_property
    def version(self) -> str:
        """Changes whenever any patient's result would."""
        content = self.model_dump(mode="json", include=self.DECIDING, exclude_defaults=True)
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:8]

    @property
    def title(self) -> str:
        return f"{self.name}, version {self.version} ({self.level.label.lower()})"

    @property
    def data(self) -> str:
        """The data behind it, in a line."""
        return f"{self.level.label}, {count(self.patients, 'patient')}: {self.source}"

    def to_json(self) -> bytes:
        return self.model_dump_json().encode() + b"\n"


def model_from_json(data: bytes) -> Any:
    """A model of whichever study the file is for."""
    study = check_format(data, "model", FORMAT_VERSION, MAX_MEGABYTES).get("study")
    if not isinstance(study, str) or study not in STUDIES:
        raise InputError("This model file is damaged (it is for no study that Riskboard knows).")
    return resolve_name(f"riskboard.models.{STUDIES[study][1]}").parse(data, "model")
