"""A finding as a model sees it, and what is known of a model's variables for each patient."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from riskboard.cohorts import extras
from riskboard.cohorts.cohort import Cohort
from riskboard.findings import Choice, Finding, Number, State
from riskboard.record import Record
from riskboard.wording import listed


class Variable(Record):
    """A choice, whose value is the index of one of `groups`; or a number, which stands at one of `points` if unknown."""

    name: str
    worse: Literal[-1, 0, 1]
    groups: Annotated[tuple[tuple[str, ...], ...], Field(max_length=16)] = ()
    points: Annotated[tuple[float, ...], Field(max_length=16)] = ()
    edges: tuple[float, ...] = ()
    """The lowest value seen, the top of each point's bin, and so last the highest value seen."""
    log: bool = False
    cut: float | None = None
    """Where a number counts only as above this or not."""

    @model_validator(mode="after")
    def _whole(self) -> Self:
        binned = len(self.edges) == len(self.points) + 1 and all(a <= b for a, b in pairwise(self.edges))
        if bool(self.groups) == bool(self.points) or not all(self.groups) or (self.points and not binned):
            raise ValueError("a variable needs groups, or points with their edges")
        if self.log and not (self.points and self.edges[0] >= 0):
            raise ValueError("a logarithm needs numbers that are not negative")
        return self

    @property
    def levels(self) -> np.ndarray:
        """The value of each level."""
        return np.array(self.points or range(len(self.groups)), float)

    @property
    def width(self) -> int:
        return 1 if self.points else len(self.groups) - 1

    def _scaled(self, values: np.ndarray) -> np.ndarray:
        if self.cut is not None:
            return (values > self.cut).astype(float)
        values = np.clip(values, self.edges[0], self.edges[-1])
        return np.log(values + (self.edges[0] == 0)) if self.log else values

    def design(self, values: np.ndarray) -> np.ndarray:
        """Columns for a regression. An ordered choice has one for each step up, so that a sign can keep the order."""
        if self.points:
            return self._scaled(values)[..., None]
        steps = np.arange(1, len(self.groups))
        return (values[..., None] >= steps if self.worse else values[..., None] == steps).astype(float)

    def effect(self, values: np.ndarray, coefficients: Sequence[float]) -> np.ndarray:
        if self.points:
            return coefficients[0] * self._scaled(values)
        return (self.design(self.levels) @ coefficients)[values.astype(np.intp)]

    def mask(self, finding: Finding, possible: frozenset[State]) -> list[bool]:
        """Which levels these states leave open."""
        if isinstance(finding, Number):
            return [finding.state(point) in possible for point in self.points]
        return [not possible.isdisjoint(group) for group in self.groups]

    def level_label(self, finding: Finding, level: int) -> str:
        if not isinstance(finding, Choice):
            return finding.show(self.points[level])
        labels = [finding.show(state) for state in self.groups[level]]
        return f"{labels[0]}–{labels[-1]}" if self.worse and len(labels) > 2 else listed(labels, "or")


def extras_of(variables: Sequence[Variable]) -> tuple[Finding, ...]:
    """The hospital's own predictors among them, as findings."""
    return tuple(
        extras.extra(variable.name.removeprefix(extras.PREFIX), (state for group in variable.groups for state in group))
        for variable in variables
        if variable.name.startswith(extras.PREFIX)
    )


def check_variables(variables: Sequence[Variable], findings: Mapping[str, Finding]) -> None:
    for variable in variables:
        finding, states = findings.get(variable.name), {state for group in variable.groups for state in group}
        if not finding or isinstance(finding, Number) != bool(variable.points) or not states <= set(finding.states):
            raise ValueError("it uses a finding that Riskboard does not know")


@dataclass(frozen=True)
class Known:
    """For each patient and variable: which levels are still open, and a number's exact value where it was given."""

    masks: list[np.ndarray]
    exact: np.ndarray
    unseen: np.ndarray
    """Where the finding is something that the model never saw."""
    moves: dict[int, np.ndarray]
    """Before surgery, by variable: for each patient, the chance of each level after surgery given the presumed one."""

    def __len__(self) -> int:
        return len(self.exact)

    def __getitem__(self, rows: np.ndarray | slice) -> "Known":
        moves = {index: chances[rows] for index, chances in self.moves.items()}
        return Known([mask[rows] for mask in self.masks], self.exact[rows], self.unseen[rows], moves)

    @property
    def informed(self) -> np.ndarray:
        return np.isfinite(self.exact) | np.column_stack([~mask.all(1) for mask in self.masks])

    def values(self, variables: Sequence[Variable]) -> np.ndarray:
        """Patients × variables, NaN wherever more than one value is open."""
        values = self.exact.copy()
        for index, (variable, mask) in enumerate(zip(variables, self.masks, strict=True)):
            if variable.groups:
                values[:, index] = np.where(mask.sum(1) == 1, mask.argmax(1), np.nan)
        return values


def open_states(cohort: Cohort, name: str) -> list[frozenset[State]]:
    """The states of one finding that are still open for each patient."""
    if name in cohort.cancer.rule_findings:
        return [knowledge.possible[name] for knowledge in cohort.knowledge]
    finding = cohort.findings[name]
    entered = [patient.get(name) for patient in cohort.patients]
    states = {value: frozenset(finding.states) if value is None else finding.possible(value) for value in set(entered)}
    return [states[value] for value in entered]


def exact_values(cohort: Cohort, name: str) -> np.ndarray:
    """One number for each patient, NaN where it is unknown or contradicted."""
    values = np.array([patient.get(name, np.nan) for patient in cohort.patients], float)
    values[
        [
            any(name in clash for clash in known.contradictions) if known.contradictions else False
            for known in cohort.knowledge
        ]
    ] = np.nan
    return values


def encode(variables: Sequence[Variable], cohort: Cohort, *, before_surgery: bool = False) -> Known:
    exact = np.full((len(cohort), len(variables)), np.nan)
    unseen = np.zeros(exact.shape, bool)
    masks = []
    for index, variable in enumerate(variables):
        finding = cohort.findings[variable.name]
        distinct: dict[frozenset[State], int] = {}
        which = [distinct.setdefault(states, len(distinct)) for states in open_states(cohort, variable.name)]
        mask = np.array([variable.mask(finding, states) for states in distinct])[which]
        if variable.points:
            exact[:, index] = values = exact_values(cohort, variable.name)
            given = np.isfinite(values)
            mask[given] = np.searchsorted(variable.edges[1:-1], values[given])[:, None] == np.arange(mask.shape[1])
        empty = ~mask.any(1)
        unseen[:, index] = empty & bool(variable.groups)
        mask[empty, -1 if variable.worse == 1 else slice(None)] = True
        masks.append(mask)
    return Known(masks, exact, unseen, _moves(variables, cohort) if before_surgery else {})


def _moves(variables: Sequence[Variable], cohort: Cohort) -> dict[int, np.ndarray]:
    assert cohort.cancer.before_surgery
    distinct = {knowledge: place for place, knowledge in enumerate(dict.fromkeys(cohort.knowledge))}
    moves = list(map(cohort.cancer.before_surgery.moves, distinct))
    which = [distinct[knowledge] for knowledge in cohort.knowledge]

    def matrix(variable: Variable, chances: dict[str, dict[str, float]]) -> np.ndarray:
        level_of = {state: level for level, group in enumerate(variable.groups) for state in group}
        result = np.eye(len(variable.groups))
        for level, group in enumerate(variable.groups):
            for state, chance in chances.get(group[0], {}).items():
                result[level, level] -= chance
                result[level, level_of.get(state, -1)] += chance
        return result

    return {
        index: np.array([matrix(variable, each[variable.name]) for each in moves])[which]
        for index, variable in enumerate(variables)
        if variable.name in moves[0]
    }
