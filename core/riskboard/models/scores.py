"""The two shapes of a fitted score: a sum of effects, and a sum of trees."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from riskboard.models.population import Values
from riskboard.models.variable import Variable
from riskboard.record import Record

MAX_LEAVES = 32
MAX_CUTS = 256
"""How many different thresholds the trees may use for one variable."""
_CELLS_AT_ONCE = 100_000


class Linear(Record):
    shape: Literal["linear"] = "linear"
    coefficients: list[list[float]]
    """For each variable, one for each column of its design."""

    def fits(self, variables: Sequence[Variable]) -> bool:
        return list(map(len, self.coefficients)) == [variable.width for variable in variables]

    def __call__(self, variables: Sequence[Variable], values: Values) -> np.ndarray:
        terms = zip(variables, values, self.coefficients, strict=True)
        effects = [variable.effect(own, coefficients) for variable, own, coefficients in terms if any(coefficients)]
        return sum(sorted(effects, key=np.size), np.zeros(min(values, key=np.size).shape))


class Tree(Record):
    """Splits in preorder. A value at or below the threshold goes left."""

    variables: list[Annotated[int, Field(ge=0)]]
    thresholds: list[float]
    left_leaves: list[int]
    """How many leaves lie to the left of each split, which fixes the shape of the tree."""
    leaves: Annotated[list[float], Field(min_length=1, max_length=MAX_LEAVES)]

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if not len(self.variables) == len(self.thresholds) == len(self.left_leaves) == len(self.leaves) - 1:
            raise ValueError("a tree needs one more leaf than it has splits")
        self.left_of()
        return self

    def left_of(self) -> list[int]:
        """For each split, the leaves on its left, as bits."""
        found: list[int] = []
        pending = [(0, len(self.leaves))]
        while pending:
            start, end = pending.pop()
            if end - start > 1:
                middle = start + self.left_leaves[len(found)]
                if not start < middle < end:
                    raise ValueError("a split needs a leaf on each side")
                found.append(2**middle - 2**start)
                pending += [(middle, end), (start, middle)]
        return found


class Trees(Record):
    shape: Literal["trees"] = "trees"
    trees: Annotated[list[Tree], Field(min_length=1, max_length=3000)]
    relative_hazard: bool = False
    """Whether the leaves add up to the relative hazard less one, as a forest's do, and not to its logarithm."""

    @cached_property
    def _cuts(self) -> dict[int, list[float]]:
        cuts: dict[int, set[float]] = {}
        for tree in self.trees:
            for variable, threshold in zip(tree.variables, tree.thresholds, strict=True):
                cuts.setdefault(variable, set()).add(threshold)
        return {variable: sorted(thresholds) for variable, thresholds in cuts.items()}

    def fits(self, variables: Sequence[Variable]) -> bool:
        return all(variable < len(variables) and len(cuts) <= MAX_CUTS for variable, cuts in self._cuts.items())

    @cached_property
    def _tables(self) -> tuple[dict[int, np.ndarray], np.ndarray]:
        """For each variable, the leaves of each tree that each stretch of its values leaves open; and the leaves.

        The leftmost leaf that every variable leaves open is the one reached, with no walk down the tree (QuickScorer).
        """
        reach = {v: np.full((len(cuts) + 1, len(self.trees)), 2**32 - 1, np.uint32) for v, cuts in self._cuts.items()}
        leaves = np.zeros((len(self.trees), MAX_LEAVES))
        for index, tree in enumerate(self.trees):
            leaves[index, : len(tree.leaves)] = tree.leaves
            for variable, threshold, left in zip(tree.variables, tree.thresholds, tree.left_of(), strict=True):
                reach[variable][self._cuts[variable].index(threshold) + 1 :, index] &= 2**32 - 1 - left
        return reach, leaves.ravel()

    def __call__(self, variables: Sequence[Variable], values: Values) -> np.ndarray:
        reach, leaves = self._tables
        shape = np.broadcast_shapes(*(own.shape for own in values))
        stretches = np.zeros((*shape, len(reach) + 1), np.uint16)
        for column, variable in enumerate(reach):
            stretches[..., column] = np.searchsorted(self._cuts[variable], values[variable])
        keys = stretches.reshape(-1, len(reach) + 1).view(f"V{2 * len(reach) + 2}").ravel()
        distinct, which = np.unique(keys, return_inverse=True)
        rows = distinct.view(np.uint16).reshape(len(distinct), -1)
        first_leaf = np.arange(len(self.trees)) * MAX_LEAVES - 1
        totals = []
        for part in np.array_split(rows, 1 + len(rows) * len(self.trees) // _CELLS_AT_ONCE):
            alive = np.full((len(part), len(self.trees)), 2**32 - 1, np.uint32)
            for column, table in enumerate(reach.values()):
                alive &= table[part[:, column]]
            totals.append(leaves[first_leaf + np.bitwise_count(alive ^ (alive - 1))].sum(1))
        total = np.concatenate(totals)[which].reshape(shape)
        return log_relative_hazard(total) if self.relative_hazard else total


def log_relative_hazard(excess: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(1 + excess, 0.02))
