"""Commands that check and train models."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from riskboard.cli.app import (
    AsJson,
    Cancer,
    DateOrder,
    Extra,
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


def _tell_problems(selection: Selection) -> None:
    for problem in selection.problems:
        where = ", ".join(filter(None, (f"Row {problem.row}", problem.column)))
        tell(f"{where}: {problem.message}{' Excluded.' * problem.excluded}")
    tell(*(f"Excluded, {reason}: {patients:,}" for reason, patients in selection.flow.excluded.items()))


def _headline_figures(performance: Performance) -> dict[str, Any]:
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
    _tell_problems(result.selection)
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
        print_json(counts | about | _headline_figures(found))
    else:
        print(text.document(sections))


@app.command()
def train(
    study: Cancer,
    file: File,
    out: Annotated[Path, typer.Option(help="The model file to write.")],
    recipe: Annotated[
        Literal["quick", "full", "published", "recalibrate"] | None,
        typer.Option(help="quick (the default) or full: UroPredict's method. published: the shipped models' Cox fit."),
    ] = None,
    kind: Annotated[list[str] | None, typer.Option(help="lasso, forest, boosting or ridge. May be repeated.")] = None,
    predictor: Annotated[
        list[str] | None, typer.Option(help="A finding to use. May be repeated. By default, all.")
    ] = None,
    thresholds: Annotated[
        tuple[float, float, float] | None, typer.Option(help="Of the four risk groups, from 0 to 1.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="What the screens call the model.")] = None,
    source: Annotated[str | None, typer.Option(help="The data behind it, in words.")] = None,
    seed: int | None = None,
    settings: Annotated[
        Path | None, typer.Option(help="A settings file, or a model file whose settings to repeat.")
    ] = None,
    model: Annotated[str | None, typer.Option(help="The model to recalibrate. By default, the model in use.")] = None,
    external: Annotated[Path | None, typer.Option(help="Another cohort to check the finished model on.")] = None,
    mapping: MappingFile = None,
    sheet: Sheet = None,
    date_order: DateOrder = None,
    extra: Extra = None,
    cluster: Annotated[
        str | None, typer.Option(help="The address of a Dask scheduler. The findings are sent to it.")
    ] = None,
    report: Annotated[Path | None, typer.Option(help="The HTML report to write. By default, beside the model.")] = None,
    as_json: AsJson = False,
) -> None:
    """Train or recalibrate a model, and write it with its report."""
    from riskboard import api
    from riskboard.cancers import CANCERS
    from riskboard.cohorts.reader import Reader
    from riskboard.files import read_bytes, write_bytes
    from riskboard.models.model import MAX_MEGABYTES
    from riskboard.reports import html, text
    from riskboard.reports.study import training_report
    from riskboard.studies.settings import recorded_settings

    report = report or out.with_name(f"{out.stem}-report.html")
    for path in (out, report):
        check_writable(path, file, mapping, external)
    given = {
        "recipe": recipe,
        "kinds": kind,
        "predictors": predictor,
        "thresholds": thresholds,
        "name": name,
        "source": source,
        "seed": seed,
    }
    choices = recorded_settings(read_bytes(settings, MAX_MEGABYTES)) if settings else {}
    choices |= {key: value for key, value in given.items() if value is not None}
    if model and choices.get("recipe") != "recalibrate":
        raise typer.BadParameter("--model goes with --recipe recalibrate.")
    extras = api.load_model(study, model).extras if choices.get("recipe") == "recalibrate" else ()
    cohort = api.read(
        Reader(CANCERS[study], outcomes=True, extras=extras),
        file,
        mapping,
        sheet=sheet,
        date_order=date_order,
        extra=extra or (),
    )
    tell(*cohort.notes)
    trained = api.train(
        study,
        cohort,
        model=model,
        external=external,
        cluster=cluster,
        progress=lambda done, doing: tell(f"{done:4.0%} {doing}"),
        **choices,
    )
    _tell_problems(trained.selection)
    made, evidence = trained.model, trained.model.evidence
    api.save_model(made, out)
    write_bytes(report, html.document(f"Training of {made.name}", sections := training_report(made)))
    tell(f"Wrote {out} and {report}.")
    if as_json:
        included = trained.selection.cohort
        counts = {
            "patients": len(included),
            "events": int(included.outcomes().event.sum()),
            "events_needed": evidence.events_needed,
        }
        about = {
            "model": made.title,
            "kind": made.kind,
            "level": made.level,
            "thresholds": made.thresholds,
            "settings": evidence.settings,
        }
        print_json(
            counts | about | {"excluded": trained.selection.flow.excluded} | _headline_figures(evidence.performance)
        )
    else:
        print(text.document(sections[:1]))
