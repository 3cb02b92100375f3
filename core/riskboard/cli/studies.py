"""`riskboard validate`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from riskboard.cli.app import (
    AsJson,
    Cancer,
    DateOrder,
    File,
    MappingFile,
    ModelFile,
    Sheet,
    app,
    check_writable,
    print_json,
    tell,
)  # fmt: skip

if TYPE_CHECKING:
    from riskboard.evaluation.performance import Performance
    from riskboard.studies.selection import Selection


def tell_problems(selection: Selection) -> None:
    for problem in selection.problems:
        where = ", ".join(filter(None, (f"Row {problem.row}", problem.column)))
        tell(f"{where}: {problem.message}{' Excluded.' * problem.excluded}")
    tell(*(f"Excluded, {reason}: {patients:,}" for reason, patients in selection.flow.excluded.items()))


def headline_figures(performance: Performance) -> dict[str, Any]:
    names = ("c_index", "uno_c", "auc", "integrated_brier", "observed_over_expected", "slope")
    values = {name: estimate.value if (estimate := getattr(performance, name)) else None for name in names}
    return values | {"horizon_months": performance.horizon, "performance": performance.model_dump(mode="json")}


@app.command()
def validate(
    cancer: Cancer,
    file: File,
    model: ModelFile = None,
    mapping: MappingFile = None,
    sheet: Sheet = None,
    date_order: DateOrder = None,
    horizon: Annotated[
        float | None, typer.Option(help="In months. By default 60, or less if follow-up is short.")
    ] = None,
    samples: Annotated[int, typer.Option(min=20, max=10_000, help="Of the bootstrap.")] = 1000,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    report: Annotated[
        Path | None, typer.Option("--report", "--out", help="Also write the report, with its figures, as HTML.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check a model on patients with follow-up."""
    from riskboard import api
    from riskboard.cohorts.reader import Reader
    from riskboard.files import write_bytes
    from riskboard.reports import html, study, text

    if report:
        check_writable(report, file, mapping, Path(model or ""))
    chosen = api.load_model(cancer, model)
    cohort = api.read(
        Reader(chosen.cancer, outcomes=True, extras=chosen.extras), file, mapping, sheet=sheet, date_order=date_order
    )
    tell(*cohort.notes)
    result = api.validate(cancer, cohort, model=chosen, horizon=horizon, samples=samples, seed=seed)
    tell_problems(result.selection)
    sections, found = study.validation_report(result), result.check.performance
    if report:
        write_bytes(report, html.document(f"Validation of {chosen.name}", sections))
    if as_json:
        counts = {"patients": found.patients, "events": found.events, "excluded": result.selection.flow.excluded}
        about = {
            "verdict": result.verdict.advice,
            "model": chosen.title,
            "teaching": result.is_teaching,
            "settings": result.settings,
        }
        print_json(counts | about | headline_figures(found))
    else:
        print(text.document(sections))
