"""Why a patient's risk is what it is, and what would make it surer."""

from dataclasses import dataclass

import numpy as np

from riskboard.models.model import Model
from riskboard.models.population import Values
from riskboard.models.shapley import shapley
from riskboard.models.variable import Known


@dataclass(frozen=True)
class Bar:
    label: str
    stated: str
    change: float


@dataclass(frozen=True)
class Waterfall:
    average: float
    bars: list[Bar]
    """One for each finding, the largest first."""

    @property
    def total(self) -> float:
        return self.average + sum(bar.change for bar in self.bars)


def waterfall(
    model: Model, draws: Values, stated: list[str], horizon: float, *, recurrence_only: bool = False
) -> Waterfall:
    predictor = model.predictor

    def predict(values: Values) -> np.ndarray:
        risks = predictor.incidence(predictor.log_hazards(values), horizon)
        return risks.recurrence if recurrence_only else predictor.headline(risks)

    average, changes = shapley(predict, draws, predictor.population.sample(predictor.variables, predictor.draws))
    bars = [
        Bar(model.findings[variable.name].label, said, float(change))
        for variable, said, change in zip(predictor.variables, stated, changes, strict=True)
    ]
    return Waterfall(average, sorted(bars, key=lambda bar: -abs(bar.change)))


def most_informative(model: Model, known: Known, horizon: float, before_surgery: bool) -> str | None:
    """The unknown finding after which the range would be narrowest, averaged over what it could turn out to be."""
    predictor = model.predictor
    variables = predictor.variables
    unknown = np.isnan(known.values(variables)[0])
    unknown &= [not (before_surgery and model.findings[variable.name].needs_surgery) for variable in variables]
    drawn = predictor.population.draw(variables, Known(known.masks, known.exact, known.unseen, {}), predictor.draws)
    answers = [
        (index, value, np.mean(drawn[index] == value))
        for index in np.flatnonzero(unknown)
        for value in np.unique(drawn[index])
    ]
    if not answers:
        return None
    supposed = known[np.zeros(1 + len(answers), int)]
    for row, (index, value, _) in enumerate(answers, 1):
        supposed.masks[index][row] = variables[index].levels == value
        supposed.exact[row, index] = value if variables[index].points else np.nan
    risks = predictor.risks(supposed, horizon)
    now, *then = risks.high - risks.low
    indices, _, chances = np.array(answers).T
    narrowing = np.bincount(indices.astype(int), chances * (now - np.array(then)))
    return variables[narrowing.argmax()].name if narrowing.max() >= 0.002 else None
