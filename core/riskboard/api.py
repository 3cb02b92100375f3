"""The Python interface. The commands are thin wrappers around it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from riskboard.assessment.assessment import Assessment
from riskboard.assessment.batch import Batch, cohort_of_one
from riskboard.assessment.table import score_rows
from riskboard.cancers import cancer_named
from riskboard.cohorts import mapping as mappings
from riskboard.cohorts import simulated
from riskboard.cohorts.cohort import Cohort
from riskboard.cohorts.reader import Reader
from riskboard.cohorts.table import MAX_MEGABYTES, Table, cell_text, table_from_rows
from riskboard.errors import InputError
from riskboard.files import read_bytes, write_bytes
from riskboard.models import store
from riskboard.models.model import Model
from riskboard.studies.settings import Progress, Settings, silently

if TYPE_CHECKING:
    import pandas as pd

    from riskboard.studies.training import Trained
    from riskboard.studies.validation import Validation

File: TypeAlias = str | os.PathLike[str]
Patients: TypeAlias = "File | pd.DataFrame | Cohort"


def load_model(cancer: str, model: File | Model | None = None) -> Model:
    """The model in a file; the shipped one, for "shipped"; or by default the one that this machine has adopted."""
    cancer_named(cancer)
    if not isinstance(model, Model):
        model = (
            store.in_use(cancer)
            if model is None
            else store.shipped(cancer)
            if model == "shipped"
            else store.load(Path(model))
        )
    if model.study != cancer:
        raise InputError(f"That model is for {model.study} cancer, and not for {cancer} cancer.")
    return model


def save_model(model: Model, path: File) -> None:
    write_bytes(Path(path), model.to_json())


def open_table(reader: Reader, patients: File | pd.DataFrame, sheet: str | None = None) -> Table:
    if isinstance(patients, str | os.PathLike):
        return reader.table(read_bytes(Path(patients), MAX_MEGABYTES), sheet)
    cells = patients.astype(object).where(patients.notna(), None).itertuples(index=False)
    return table_from_rows(
        (list(map(cell_text, row)) for row in chain([tuple(patients.columns)], cells)), reader.headers.recognises
    )


def read(reader: Reader, patients: Patients, mapping: File | None = None, **choices: Any) -> Cohort:
    """`choices` are `sheet`, `date_order` and `extra`, which change the saved or the proposed mapping."""
    if isinstance(patients, Cohort):
        return patients
    saved = mappings.Mapping.from_json(read_bytes(Path(mapping), 1)) if mapping else None
    table = open_table(reader, patients, choices.pop("sheet", None) or (saved.sheet if saved else None))
    chosen, notes = (saved, []) if saved else reader.propose(table)
    return reader.cohort(table, chosen.amended(**choices), notes)


def assess(
    cancer: str,
    findings: Mapping[str, object],
    *,
    model: File | Model | None = None,
    before_surgery: bool = False,
    horizon_months: float = 60,
    demonstration: bool = False,
) -> Assessment:
    """One patient, as the consultation screen shows them. A finding that is absent or None is unknown."""
    model = load_model(cancer, model)
    batch = Batch.of(model, cohort_of_one(model, findings), before_surgery=before_surgery, demonstration=demonstration)
    return Assessment(batch, horizon=horizon_months)


def score(
    cancer: str,
    patients: Patients,
    *,
    model: File | Model | None = None,
    mapping: File | None = None,
    sheet: str | None = None,
    before_surgery: bool = False,
    demonstration: bool = False,
) -> pd.DataFrame:
    """The table of `riskboard score`, from a file or a data frame."""
    import pandas as pd

    model = load_model(cancer, model)
    cohort = read(Reader(model.cancer, extras=model.extras), patients, mapping, sheet=sheet)
    table = pd.DataFrame(
        score_rows(Batch.of(model, cohort, before_surgery=before_surgery, demonstration=demonstration))
    )
    return table.astype({name: float for name in table if "_5y" in str(name)})


def validate(
    cancer: str,
    patients: Patients,
    *,
    model: File | Model | None = None,
    mapping: File | None = None,
    sheet: str | None = None,
    **options: Any,
) -> Validation:
    """Check a model on patients with follow-up. The options are `horizon`, `samples`, `seed` and `source`."""
    from riskboard.studies import validation

    model = load_model(cancer, model)
    return validation.validate(
        model, read(Reader(model.cancer, outcomes=True, extras=model.extras), patients, mapping, sheet=sheet), **options
    )


def train(
    cancer: str,
    patients: Patients,
    *,
    model: File | Model | None = None,
    mapping: File | None = None,
    sheet: str | None = None,
    external: Patients | None = None,
    cluster: str | None = None,
    progress: Progress = silently,
    **settings: Any,
) -> Trained:
    """Train a model. `settings` are the fields of `Settings`, and `model` is the one that "recalibrate" starts from."""
    from riskboard.studies import training

    chosen = Settings.of(**settings)
    original = load_model(cancer, model) if chosen.recipe == "recalibrate" else None
    reader = Reader(cancer_named(cancer), outcomes=True, extras=original.extras if original else ())
    cohort = read(reader, patients, mapping, sheet=sheet)
    checked = None if external is None else read(Reader(cohort.cancer, outcomes=True, extras=cohort.extras), external)
    return training.train(cohort, chosen, original=original, external=checked, cluster=cluster, progress=progress)


def simulate(study: str, patients: int = 1000, seed: int = 0, missing: float = 0.1) -> pd.DataFrame:
    """A teaching cohort, as `riskboard simulate` writes it."""
    import io

    import pandas as pd

    from riskboard.reports.spreadsheet import csv_bytes

    return pd.read_csv(io.BytesIO(csv_bytes(simulated.simulate(study, patients, seed, missing))))
