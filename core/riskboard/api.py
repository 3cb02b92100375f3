"""The Python interface. The commands are thin wrappers around it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from riskboard.assessment.assessment import Assessment
from riskboard.assessment.batch import Batch, cohort_of_one
from riskboard.assessment.table import score_rows
from riskboard.cancers import CANCERS, cancer_named
from riskboard.cohorts import mapping as mappings
from riskboard.cohorts.cohort import Cohort
from riskboard.cohorts.reader import Reader
from riskboard.cohorts.table import MAX_MEGABYTES, Table, cell_text, table_from_rows
from riskboard.errors import InputError
from riskboard.files import read_bytes, write_bytes
from riskboard.models import store
from riskboard.models.file import STUDIES, ModelFile
from riskboard.models.model import Model
from riskboard.studies.catalogue import reader_for
from riskboard.studies.settings import Progress, silently
from riskboard.wording import listed

if TYPE_CHECKING:
    import pandas as pd

    from riskboard.assessment.meeting import Review
    from riskboard.assessment.ultrasound import RadScore
    from riskboard.slides.embedding import Outcome
    from riskboard.studies.validation import Validation

File: TypeAlias = str | os.PathLike[str]
Patients: TypeAlias = "File | bytes | pd.DataFrame | Cohort"
_STUDY_MODULES = dict.fromkeys(CANCERS, "training") | {
    "relapse-timing": "relapse_timing", "fertility": "fertility", "ultrasound": "lvsi", "slides": "subtyping",
}  # fmt: skip


def load_model(study: str, model: File | ModelFile | None = None) -> Any:
    """The model in a file; the shipped one, for "shipped"; or by default the one that this machine has adopted."""
    if study not in STUDIES:
        raise InputError(f"The study must be {listed(STUDIES, 'or')}.")
    found: Any = model
    if not isinstance(model, ModelFile):
        found = (
            store.in_use(study)
            if model is None
            else store.shipped(study)
            if model == "shipped"
            else store.load(Path(model))
        )
    if found is None:
        raise InputError(f"Riskboard ships no model for {study}. Train one, and pass or adopt it.")
    if found.study != study:
        raise InputError(f"That model is for the study “{found.study}”, and not for “{study}”.")
    return found


def save_model(model: ModelFile, path: File) -> None:
    write_bytes(Path(path), model.to_json())


def open_table(reader: Reader, patients: File | bytes | pd.DataFrame, sheet: str | None = None) -> Table:
    if isinstance(patients, bytes):
        return reader.table(patients, sheet)
    if isinstance(patients, str | os.PathLike):
        return reader.table(read_bytes(Path(patients), MAX_MEGABYTES), sheet)
    cells = patients.astype(object).where(patients.notna(), None).itertuples(index=False)
    return table_from_rows(
        (list(map(cell_text, row)) for row in chain([tuple(patients.columns)], cells)), reader.headers.recognises
    )


def _saved(mapping: File | None) -> mappings.Mapping | None:
    return mappings.Mapping.from_json(read_bytes(Path(mapping), mappings.MAX_MEGABYTES)) if mapping else None


def read(reader: Reader, patients: Patients, mapping: File | None = None, **choices: Any) -> Cohort:
    """`choices` are `sheet`, `date_order` and `extra`, which change the saved or the proposed mapping."""
    if isinstance(patients, Cohort):
        return patients
    saved = _saved(mapping)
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
    chosen: Model = load_model(cancer_named(cancer).name, model)
    batch = Batch.of(
        chosen,
        cohort_of_one(chosen.cancer, findings, chosen.extras),
        before_surgery=before_surgery,
        demonstration=demonstration,
    )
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

    chosen: Model = load_model(cancer_named(cancer).name, model)
    cohort = read(Reader(chosen.cancer, extras=chosen.extras), patients, mapping, sheet=sheet)
    table = pd.DataFrame(
        score_rows(Batch.of(chosen, cohort, before_surgery=before_surgery, demonstration=demonstration))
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

    chosen: Model = load_model(cancer_named(cancer).name, model)
    return validation.validate(
        chosen,
        read(Reader(chosen.cancer, outcomes=True, extras=chosen.extras), patients, mapping, sheet=sheet),
        **options,
    )


def train(
    study: str,
    patients: Patients,
    *,
    model: File | Model | None = None,
    mapping: File | None = None,
    sheet: str | None = None,
    date_order: str | None = None,
    extra: Sequence[str] = (),
    cluster: str | None = None,
    progress: Progress = silently,
    **settings: Any,
) -> Any:
    """Run a study. The result has the `model`, and the `selection` of patients. `settings` are the study's own.

    A survival study also takes `external`, a cohort to check on, and `model`, the one that "recalibrate" starts from.
    Ultrasound takes a table beside its scans, or a zip. Slides takes `features`, a list of folders, and `slides`, a table.
    """
    if study not in STUDIES:
        raise InputError(f"The study must be {listed(STUDIES, 'or')}.")
    original = load_model(study, model) if settings.get("recipe") == "recalibrate" and study in CANCERS else None
    if model and not original:
        raise InputError("A model to start from goes with the recipe “recalibrate”.")
    reader = reader_for(study, original.extras if original else ())
    running: dict[str, Any] = {"cluster": cluster, "progress": progress}
    module = import_module(f"riskboard.studies.{_STUDY_MODULES[study]}")
    if study == "ultrasound":
        patients, files = _scans(patients, settings.pop("files", None))
        running |= {"read": files, "kept": settings.pop("kept", None)}
    labelled = {settings["label"]: "label"} if settings.get("label") else {}
    cohort = read(reader, patients, mapping, sheet=sheet, date_order=date_order, extra=extra, targets=labelled)
    if study in CANCERS:
        external = settings.pop("external", None)
        running |= {
            "original": original,
            "external": None if external is None else read(reader_for(study, cohort.extras), external),
        }
    if study == "slides":
        tables = {"slides": {}, "external": labelled}
        inputs = {
            name: read(reader, settings.pop(name), targets=own) for name, own in tables.items() if name in settings
        }
        inputs |= {name: settings.pop(name) for name in ("features", "slide_folder", "cells") if name in settings}
        beside = [Path(patients).parent] if isinstance(patients, str | os.PathLike) else []
        running["inputs"] = module.Inputs(**{"features": beside} | inputs)
    return module.train(cohort, settings=module.SETTINGS.of(**settings), **running)


def _scans(patients: Patients, files: Callable[[str], bytes] | None) -> tuple[Patients, Callable[[str], bytes]]:
    from riskboard.ultrasound.cohort import MAX_ZIP_MEGABYTES, Archive, Folder

    if files or not isinstance(patients, str | os.PathLike):
        return patients, files or Folder(Path())
    if (path := Path(patients)).suffix.lower() == ".zip":
        archive = Archive(read_bytes(path, MAX_ZIP_MEGABYTES))
        return archive.table, archive
    return path, Folder(path.parent)


def meeting(
    cancer: str,
    file: File,
    *,
    model: File | Model | None = None,
    mapping: File | None = None,
    before_surgery: bool = False,
) -> tuple[list[Review], list[str]]:
    """Each case of a spreadsheet or a saved meeting, with its flags; and the file's problems."""
    from riskboard.assessment.meeting import review
    from riskboard.assessment.meeting_file import read_cases

    models = {name: load_model(name, model if name == cancer_named(cancer).name else None) for name in CANCERS}
    data, extras = read_bytes(Path(file), MAX_MEGABYTES), {name: each.extras for name, each in models.items()}
    cases, problems = read_cases(data, cancer, extras, before_surgery=before_surgery, mapping=_saved(mapping))
    return review(cases, models), problems


def embed(
    slides: Sequence[File],
    out: File,
    *,
    encoder: str = "h-optimus-0",
    mpp: float | None = None,
    cluster: str | None = None,
) -> Iterator[Outcome]:
    """Write a feature file for each slide, and give each slide's outcome as it comes. One bad slide does not stop the rest."""
    from joblib import delayed

    from riskboard.slides import require_extra
    from riskboard.studies.workers import workers

    require_extra()
    from riskboard.slides.embedding import embed_file, targets

    paths = [Path(slide).absolute() if cluster else Path(slide) for slide in dict.fromkeys(slides)]
    jobs = zip(paths, targets(paths, Path(out).absolute() if cluster else Path(out)), strict=True)
    if not cluster:
        yield from (embed_file(*job, encoder, mpp) for job in jobs)
        return
    with workers(cluster, streaming=True) as parallel:
        yield from parallel(delayed(embed_file)(*job, encoder, mpp) for job in jobs)


def radscore(
    image: File,
    mask: File,
    *,
    spacing_mm: float | None = None,
    frame: int | None = None,
    segment: str | None = None,
    model: File | ModelFile | None = None,
) -> RadScore:
    """One outlined scan. `frame` counts from 1."""
    from riskboard.assessment.ultrasound import RadScore
    from riskboard.ultrasound import formats, outline, scan

    def opened(role: str, path: File) -> scan.Scan:
        try:
            return formats.read_scan(read_bytes(Path(path), scan.MAX_MEGABYTES))
        except InputError as error:
            raise InputError(f"{role}: {error}") from None

    scanned, drawn = opened("Scan", image), opened("Mask", mask)
    inside, index = outline.outline_from(drawn, scanned, None if frame is None else frame - 1, segment)
    outline.check_outline(inside)
    spacing = scanned.spacing(inside) if spacing_mm is None else scan.checked_spacing(spacing_mm)
    return RadScore(load_model("ultrasound", model), scanned.frame(index), inside, spacing)


def simulate(study: str, patients: int = 1000, seed: int = 0, missing: float | None = None) -> pd.DataFrame:
    """A teaching cohort, as `riskboard simulate` writes it."""
    import io

    import pandas as pd

    from riskboard.cohorts import simulated
    from riskboard.reports.spreadsheet import csv_bytes

    return pd.read_csv(io.BytesIO(csv_bytes(simulated.simulate(study, patients, seed, missing))))
