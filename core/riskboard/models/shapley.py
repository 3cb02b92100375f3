"""SHAP values: how each finding moves a prediction from the cohort's average to this patient's."""

from collections.abc import Callable
from math import comb

import numpy as np

from riskboard.models.population import Values

EXACT_UP_TO = 10


def shapley(
    predict: Callable[[Values], np.ndarray], patient: Values, background: Values, orders: int = 4
) -> tuple[np.ndarray, np.ndarray]:
    """The background's mean prediction, and one value for each variable. They add up to the patient's mean prediction.

    Both patient and background are one row of draws. A variable outside a coalition takes the background's draw, so an
    unknown finding earns the difference between what it could be in this patient and in anyone. With more than ten
    variables, each draw walks its own few random orders, forwards and backwards, in place of every coalition.
    A prediction may have a last axis of classes.
    """
    count, draws = len(patient), background[0].shape[-1]

    def worth(members: np.ndarray) -> np.ndarray:
        mixed = [np.where(members[..., index], patient[index], background[index]) for index in range(count)]
        return predict(mixed)

    if count <= EXACT_UP_TO:
        members = (np.arange(2**count)[:, None] >> np.arange(count) & 1).astype(bool)
        worths = np.concatenate([worth(part[:, None]).mean(1) for part in np.split(members, max(2**count // 64, 1))])
        weights = np.array([1 / (count * comb(count - 1, size)) for size in range(count)] + [0])
        sizes = members.sum(1, keepdims=True)
        return worths[0], np.where(members, weights[sizes - 1], -weights[sizes]).T @ worths
    places = np.random.RandomState(0).random_sample((orders, draws, count)).argsort()
    places = np.concatenate([places, count - 1 - places])
    walks = np.array([worth(place < np.arange(count + 1)[:, None, None]) for place in places])
    gains = np.diff(walks, axis=1)[np.arange(len(places))[:, None, None], places, np.arange(draws)[:, None]]
    return walks[0, 0].mean(0), gains.mean((0, 1))
