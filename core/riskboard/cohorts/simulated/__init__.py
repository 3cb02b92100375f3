"""Teaching cohorts, so that every study can be tried with no data."""

from collections.abc import Callable, Iterator

import numpy as np

from riskboard.cohorts.reader import SIMULATED_ID, SIMULATED_SOURCE
from riskboard.cohorts.simulated import before_surgery, survival
from riskboard.cohorts.simulated.dice import Columns, Dice, as_cells
from riskboard.cohorts.table import MAX_ROWS
from riskboard.errors import InputError
from riskboard.wording import listed

STUDIES: dict[str, Callable[..., Columns]] = {
    "endometrial": survival.endometrial,
    "kidney": survival.kidney,
    "relapse-timing": before_surgery.relapse_timing,
    "fertility": before_surgery.fertility,
}


def simulate(
    study: str, patients: int = 1000, seed: int = 0, missing: float | None = None
) -> Iterator[dict[str, object]]:
    """Rows that are marked as simulated twice: in their id, and in a column of their own."""
    if study not in STUDIES:
        raise InputError(f"The study must be {listed(STUDIES, 'or')}.")
    if not (1 <= patients <= MAX_ROWS and seed >= 0 and 0 <= (missing or 0) <= 0.5):
        raise InputError(
            f"Simulate 1 to {MAX_ROWS:,} patients, with a seed of 0 or more and at most half the findings missing."
        )
    columns = {
        "patient_id": np.char.mod(f"{SIMULATED_ID}%06d", np.arange(1, patients + 1)),
        "data_source": np.full(patients, SIMULATED_SOURCE),
        **STUDIES[study](Dice(patients, seed), *() if missing is None else (missing,)),
    }
    return (
        dict(zip(columns, row, strict=True))
        for row in zip(*(as_cells(own).tolist() for own in columns.values()), strict=True)
    )
