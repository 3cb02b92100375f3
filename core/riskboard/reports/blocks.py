"""The parts of a document. Their text is only ever text: each way of showing them escapes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from riskboard.figures.chart import Chart


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Text:
    text: str
    style: Literal["body", "lead", "small", "notice"] = "body"


@dataclass(frozen=True)
class Table:
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    """A cell may have several lines."""


Block: TypeAlias = Heading | Text | Table | Chart
Section: TypeAlias = tuple[str, list[Block]]
