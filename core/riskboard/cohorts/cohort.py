"""A checked table of patients."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from riskboard.cancers import Cancer
from riskboard.findings import Finding, Patient
from riskboard.guidelines.knowledge import Knowledge
from riskboard.survival.outcomes import DEATH, RECURRENCE, Outcomes


@dataclass(frozen=True, slots=True)
class Problem:
    column: str
    """The header, as the file has it."""
    message: str
    target: str = ""
    reason: str = ""
    """The kind of problem, with no patient's values in it, under which an excluded patient is counted."""

    def __str__(self) -> str:
        return f"{self.column}: {self.message}." if self.column else f"{self.message}."


@dataclass(frozen=True, slots=True)
class Entry:
    """One row of the file."""

    row: int
    id: str
    patient: Patient
    problems: tuple[Problem, ...] = ()
    centre: str | None = None
    year: float | None = None
    months: float | None = None
    status: int | None = None


@dataclass(frozen=True, eq=False)
class Cohort:
    cancer: Cancer
    entries: Sequence[Entry]
    extras: tuple[Finding, ...] = ()
    simulated: bool = False
    notes: tuple[str, ...] = ()
    other_cancers: int = 0
    """How many rows of the file belong to another cancer."""

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, rows: Sequence[int] | np.ndarray) -> "Cohort":
        part = replace(self, entries=[self.entries[row] for row in rows])
        vars(part)["knowledge"] = [self.knowledge[row] for row in rows]
        return part

    def knowing(self, more: Callable[[Knowledge], Knowledge]) -> "Cohort":
        """The same patients, with something more assumed of each."""
        changed = {knowledge: more(knowledge) for knowledge in set(self.knowledge)}
        result = replace(self)
        vars(result)["knowledge"] = [changed[knowledge] for knowledge in self.knowledge]
        return result

    @cached_property
    def findings(self) -> dict[str, Finding]:
        return {**self.cancer.findings, **{extra.name: extra for extra in self.extras}}

    @cached_property
    def patients(self) -> list[Patient]:
        return [entry.patient for entry in self.entries]

    @cached_property
    def knowledge(self) -> list[Knowledge]:
        return self.cancer.know(self.patients)

    def outcomes(self, *causes: int) -> Outcomes:
        """Follow-up for the given causes, or else for the cancer's headline outcome."""
        causes = causes or ((RECURRENCE, DEATH) if self.cancer.counts_death else (RECURRENCE,))
        months, status = np.array([(entry.months, entry.status) for entry in self.entries], float).reshape(-1, 2).T
        return Outcomes.of(months, status, *causes)
