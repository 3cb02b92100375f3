"""SHAP values: how each finding moves a prediction from the cohort's average to this patient's."""

from collections.abc import Callable
from math import comb

import numpy as np

from riskboard.models.population import Values

EXACT_UP_TO = 10


def shapley(
    predict: Callable[[Values], np.ndarray], patient: Values, background: Values, orders: int = 4
) -> tuple[float, np.ndarray]:
    """The background's mean prediction, and one value for each variable. They add up to the patient's mean prediction.

    Both patient and background are one row of draws. A variable outside a coalition takes the background's draw, so an
    unknown finding earns the difference between what it could be in this patient and in anyone. With more than ten
    variables, each draw walks its own few random orders, forwards and backwards, in place of every coalition.
    """
    count, draws = len(patient), background[0].shape[-1]

    def worth(members: np.ndarray) -> np.ndarray:
        mixed = [np.where(members[..., index], patient[index], background[index]) for index in range(count)]
        return np.broadcast_to(predict(mixed), mixed[0].shape)

    if count <= EXACT_UP_TO:
        members = (np.arange(2**count)[:, None] >> np.arange(count) & 1).astype(bool)
        worths = np.concatenate([worth(part[:, None]).mean(1) for part in np.split(members, max(2**count // 64, 1))])
        weights = np.array([1 / (count * comb(count - 1, size)) for size in range(count)] + [0])
        sizes = members.sum(1, keepdims=True)
        return float(worths[0]), worths @ np.where(members, weights[sizes - 1], -weights[sizes])
    places = np.random.RandomState(0).random_sample((orders, draws, count)).argsort()
    places = np.concatenate([places, count - 1 - places])
    walks = np.array([worth(place < np.arange(count + 1)[:, None, None]) for place in places])
    gains = np.take_along_axis(np.diff(walks, axis=1), places.transpose(0, 2, 1), axis=1)
    return float(walks[0, 0].mean()), gains.mean((0, 2))
