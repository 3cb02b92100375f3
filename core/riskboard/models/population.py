"""What an unknown finding could be, given the known ones.

Patients fall into hidden classes: a histological type, crossed with a ladder of severity. Within a class the findings are
independent, and on a higher rung every ordered finding of the tumour is likelier to be worse. So a worse known finding can only make
the unknown ones look worse, which keeps the risk in order. The file holds chances, and no patient.

Draws come from one fixed table of quantiles, so a patient's number never depends on chance or on the other rows.
"""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import Annotated, TypeAlias

import numpy as np
from pydantic import Field

from riskboard.models.variable import Known, Variable
from riskboard.record import Record

Values: TypeAlias = list[np.ndarray]
"""One array for each variable. They broadcast to one shape, most often patients × draws."""
Chance = Annotated[float, Field(ge=0, le=1)]


@cache
def quantiles(draws: int, *stream: int) -> np.ndarray:
    """Evenly spaced quantiles, in an order fixed by `stream`. NumPy never changes what RandomState gives."""
    return (np.random.RandomState(stream).permutation(draws) + 0.5) / draws


class Population(Record):
    shares: Annotated[list[Annotated[float, Field(gt=0, le=1)]], Field(min_length=1, max_length=256)]
    """Of each class."""
    chances: list[list[list[Chance]]]
    """By variable, class and level."""

    @cached_property
    def _chances(self) -> list[np.ndarray]:
        return [np.maximum(table, 1e-12) for table in self.chances]

    def fits(self, variables: Sequence[Variable]) -> bool:
        classes = len(self.shares)
        return [list(map(len, table)) for table in self.chances] == [[len(v.levels)] * classes for v in variables]

    def _classes(self, known: Known, draws: int) -> np.ndarray:
        log_odds = sum(
            (np.log(mask @ table.T) for mask, table in zip(known.masks, self._chances, strict=True)),
            np.log(self.shares),
        )
        running = np.exp(log_odds - log_odds.max(1, keepdims=True)).cumsum(1)
        counts = np.diff(np.round(draws * running / running[:, -1:]).astype(int), prepend=0)
        return np.repeat(np.tile(np.arange(len(self.shares)), len(known)), counts.ravel()).reshape(-1, draws)

    def draw(self, variables: Sequence[Variable], known: Known, draws: int, stream: int = 0) -> Values:
        """Whole patients who fit what is known. A variable that every patient has settled comes as one column."""
        cells = self._classes(known, draws) * draws + np.arange(draws)
        settled = known.values(variables)
        drawn = []
        for index, (variable, mask) in enumerate(zip(variables, known.masks, strict=True)):
            values = settled[:, index, None]
            if (unsettled := np.isnan(values[:, 0])).any():
                codes, which = np.unique(mask[unsettled] @ (1 << np.arange(mask.shape[1])), return_inverse=True)
                weights = (codes[:, None, None] >> np.arange(mask.shape[1]) & 1) * self._chances[index]
                table = variable.levels[_inverse(weights[:, :, None], quantiles(draws, stream, index))]
                values = np.repeat(values, draws, axis=1)
                values[unsettled] = table.ravel()[which[:, None] * table[0].size + cells[unsettled]]
            if index in known.moves:
                weights = known.moves[index][np.arange(len(known))[:, None], values.astype(int)]
                values = _inverse(weights, quantiles(draws, stream, index, 1)).astype(float)
            drawn.append(values)
        return drawn

    def sample(self, variables: Sequence[Variable], draws: int) -> Values:
        """Made-up patients who stand for the cohort, as one row of draws."""
        shape = (1, len(variables))
        nothing = Known(
            [np.ones((1, len(v.levels)), bool) for v in variables], np.full(shape, np.nan), np.zeros(shape, bool), {}
        )
        order = np.argsort(quantiles(draws, 2))
        return [
            np.broadcast_to(values, (1, draws))[:, order] for values in self.draw(variables, nothing, draws, stream=1)
        ]


def _inverse(weights: np.ndarray, at: np.ndarray) -> np.ndarray:
    """The level at each quantile, for weights whose last axis is the levels."""
    running = weights.cumsum(-1)
    return (running[..., :-1] < running[..., -1:] * at[:, None]).sum(-1)
