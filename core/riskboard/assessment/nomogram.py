"""A linear model as points, with this patient on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from riskboard.findings import Finding
from riskboard.models.model import Model
from riskboard.models.population import Values
from riskboard.models.predictor import Hazards, Predictor
from riskboard.models.scores import Linear
from riskboard.models.variable import Variable
from riskboard.wording import percent

_RISK_TICKS = np.array([0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95])

Ticks = list[tuple[float, str]]


@dataclass(frozen=True)
class Axis:
    label: str
    stated: str
    ticks: Ticks
    """Points, and what earns them."""
    low: float
    high: float
    """The patient's points: one value where the finding is known, and else the span of what it could be."""


@dataclass(frozen=True)
class Scale:
    """One cause. Its risk axis holds the other cause at this patient's level, since the two compete."""

    cause: str
    axes: list[Axis]
    most: float
    total: float
    """The sum of the patient's points. With unknown findings, the total at which the risk axis gives the averaged risk."""
    risk: float
    risk_ticks: Ticks


def round_ticks(low: float, high: float, log: bool = False) -> np.ndarray:
    """Both ends, and round numbers between them."""
    if log and low > 0 and high > 8 * low:
        inner = np.outer(10.0 ** np.arange(np.floor(np.log10(low)), np.log10(high)), (1, 2, 5)).ravel()
    else:
        steps = 10 ** np.floor(np.log10((high - low) / 4)) * np.array([1, 2, 5, 10])
        step = steps[(high - low) / steps <= 9][0]
        inner = np.arange(np.ceil(low / step), high / step) * step
    return np.array([low, high, *inner[(inner > low) & (inner < high)]])


def _ticks(variable: Variable, finding: Finding) -> tuple[np.ndarray, list[str]]:
    if variable.groups:
        return variable.levels, [variable.level_label(finding, level) for level in range(len(variable.groups))]
    values = round_ticks(variable.edges[0], variable.edges[-1], variable.log)
    return values, [f"{value:.4g}" for value in values]


class Term(NamedTuple):
    label: str
    stated: str
    tick_effects: np.ndarray
    tick_labels: list[str]
    patient_effects: np.ndarray


def terms_of(
    variables: Sequence[Variable], score: Linear, draws: Values, stated: list[str], findings: Mapping[str, Finding]
) -> list[Term]:
    terms = []
    for variable, coefficients, own, said in zip(variables, score.coefficients, draws, stated, strict=True):
        if any(coefficients):
            values, labels = _ticks(variable, finding := findings[variable.name])
            terms.append(
                Term(
                    finding.label,
                    said,
                    variable.effect(values, coefficients),
                    labels,
                    variable.effect(own, coefficients),
                )
            )
    return terms


def to_points(terms: Sequence[Term]) -> tuple[list[Axis], float, float]:
    """The axes, on which the widest term spans 100 points; the effect of a point; and the effect at no points."""
    point = max(np.ptp(term.tick_effects) for term in terms) / 100
    axes = []
    for term in terms:
        ticks, own = (
            (effects - term.tick_effects.min()) / point for effects in (term.tick_effects, term.patient_effects)
        )
        axes.append(
            Axis(term.label, term.stated, list(zip(ticks, term.tick_labels, strict=True)), own.min(), own.max())
        )
    return axes, point, sum(term.tick_effects.min() for term in terms)


def most_points(axes: Sequence[Axis]) -> float:
    return sum(max(points for points, _ in axis.ticks) for axis in axes)


def risk_ticks(totals: np.ndarray, risks: np.ndarray) -> Ticks:
    reached = _RISK_TICKS[(risks[0] <= _RISK_TICKS) & (risks[-1] >= _RISK_TICKS)]
    return list(zip(np.interp(reached, risks, totals), map(percent, reached), strict=True))


def _equivalent(predictor: Predictor, drawn: Hazards, horizon: float) -> np.ndarray:
    """The two log hazards of the one fully known patient whose risks are this patient's averaged ones."""

    def constant_hazards(risks: np.ndarray) -> np.ndarray:
        """The log hazards that would give these risks if both were constant: nearly linear in the true ones."""
        either = risks.sum().clip(1e-15, 1 - 1e-12)
        return np.log(-np.log1p(-either) * (risks + 1e-15) / either)

    wanted = constant_hazards(np.array([risks.mean() for risks in predictor.incidence(drawn, horizon)]))
    found = np.array([own.mean() for own in drawn])
    for _ in range(12):
        found += wanted - constant_hazards(np.array(predictor.incidence(Hazards(*found), horizon)))
    return found


def nomogram(model: Model, draws: Values, stated: list[str], horizon: float) -> list[Scale]:
    predictor = model.predictor
    patient = _equivalent(predictor, predictor.log_hazards(draws), horizon)
    scales = []
    for place, (name, cause) in enumerate(
        (("Recurrence", predictor.recurrence), ("Death without recurrence", predictor.death))
    ):
        assert isinstance(cause.score, Linear)
        terms = terms_of(predictor.variables, cause.score, draws, stated, model.findings)
        if not terms or not cause.baseline[-1]:
            continue
        axes, point, lowest = to_points(terms)
        no_points, most = cause.slope * lowest - cause.offset, most_points(axes)
        total = (patient[place] - no_points) / (cause.slope * point)
        totals = np.append(np.linspace(0, most, 1000), total)
        hazards = np.repeat(patient[:, None], len(totals), axis=1)
        hazards[place] = no_points + cause.slope * point * totals
        *risks, risk = predictor.incidence(Hazards(*hazards), horizon)[place]
        ticks = risk_ticks(totals[:-1], np.array(risks))
        scales.append(Scale(name, axes, most, total, risk, ticks))
    return scales
