"""`riskboard train`, for every study."""

from contextlib import ExitStack
from inspect import signature
from pathlib import Path
from typing import Annotated, Any

import typer

from riskboard.cli.app import (
    AsJson,
    DateOrder,
    Extra,
    File,
    MappingFile,
    Sheet,
    Study,
    app,
    check_writable,
    print_json,
    tell,
)
from riskboard.cli.studies import headline_figures, tell_problems
from riskboard.errors import InputError

Words = list[str] | None


def _progress() -> Any:
    last = ""

    def told(done: float, doing: str) -> None:
        nonlocal last
        if (line := f"{round(done, 1):4.0%} {doing}") != last:
            tell(last := line)

    return told


def _summary(result: Any) -> dict[str, Any]:
    model, cohort = result.model, result.selection.cohort
    about = {"model": model.title, "method": model.method, "level": model.level, "teaching": model.is_teaching}
    counts = {
        "patients": len({entry.id or entry.row for entry in cohort.entries}),
        "excluded": result.selection.flow.excluded,
    }
    evidence = model.evidence.model_dump(mode="json", exclude={"influences", "flow"})
    if model.study in ("endometrial", "kidney"):
        own = {"events": int(cohort.outcomes().event.sum()), "kind": model.kind, "thresholds": model.thresholds}
        evidence |= own | headline_figures(model.evidence.performance)
    return evidence | about | counts | {"auc": model.auc and model.auc.value}


@app.command()
def train(
    study: Study,
    file: File,
    out: Annotated[Path, typer.Option(help="The model file to write.")],
    recipe: Annotated[
        str | None,
        typer.Option(
            help="Endometrial and kidney: quick, full, published or recalibrate. Relapse timing: quick or full. Ultrasound: "
            "full, calibrate or reference. Slides: full or clinical. The first is the default."
        ),
    ] = None,
    name: Annotated[str | None, typer.Option(help="What the screens call the model.")] = None,
    source: Annotated[str | None, typer.Option(help="The data behind it, in words.")] = None,
    seed: int | None = None,
    settings: Annotated[
        Path | None, typer.Option(help="A settings file, or a model file whose settings to repeat.")
    ] = None,
    kind: Annotated[
        Words, typer.Option(help="Survival: lasso, forest, boosting, ridge. Slides: clam, transmil, mean, or a CNN.")
    ] = None,
    predictor: Annotated[
        Words, typer.Option(help="Survival: a finding to use. May be repeated. By default, all.")
    ] = None,
    thresholds: Annotated[
        tuple[float, float, float] | None, typer.Option(help="Survival: of the risk groups, from 0 to 1.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="Survival: the model to recalibrate. By default, the one in use.")
    ] = None,
    external: Annotated[
        Path | None, typer.Option(help="Survival and slides: a table of other patients to test on.")
    ] = None,
    before_surgery: Annotated[
        bool, typer.Option("--before-surgery", help="Relapse timing: without what only surgery gives.")
    ] = False,
    endometrial_lvsi: Annotated[
        bool, typer.Option("--endometrial-lvsi", help="Ultrasound: the scans are endometrial, and the label is LVSI.")
    ] = False,
    residue: Annotated[
        bool, typer.Option("--residue", help="Ultrasound: also use the bands that hold rounding residue.")
    ] = False,
    slide_table: Annotated[Path | None, typer.Option(help="Slides: the table of PATIENT and FILENAME.")] = None,
    features: Annotated[
        list[Path] | None, typer.Option(help="Slides: a folder of feature files. Repeat it to compare encoders.")
    ] = None,
    slide_folder: Annotated[
        Path | None, typer.Option(help="Slides: the slides themselves, for CNNs and for nuclei.")
    ] = None,
    cells: Annotated[
        Path | None, typer.Option(help="Slides: a folder of HoVer-Net JSON or QuPath GeoJSON files.")
    ] = None,
    label: Annotated[
        str | None, typer.Option(help="Slides: the column of labels, if it is not the molecular class.")
    ] = None,
    encoder: Annotated[
        str | None, typer.Option(help="Slides: the encoder of feature files that do not name theirs.")
    ] = None,
    tile_um: Annotated[
        float | None, typer.Option(help="Slides: the tile size, in µm, of feature files that do not state theirs.")
    ] = None,
    mpp: Annotated[float | None, typer.Option(help="Slides: µm per pixel, for slides that do not state it.")] = None,
    mapping: MappingFile = None,
    sheet: Sheet = None,
    date_order: DateOrder = None,
    extra: Extra = None,
    cluster: Annotated[
        str | None, typer.Option(help="The address of a Dask scheduler. The patients' data are sent to it.")
    ] = None,
    report: Annotated[Path | None, typer.Option(help="The HTML report to write. By default, beside the model.")] = None,
    as_json: AsJson = False,
) -> None:
    """Run a study, and write its model and its report."""
    from riskboard import api
    from riskboard.files import read_bytes, write_bytes
    from riskboard.models.file import MAX_MEGABYTES
    from riskboard.reports import html, text
    from riskboard.reports.study import training_report
    from riskboard.studies.resume import journal
    from riskboard.studies.settings import recorded_settings

    report = report or out.with_name(f"{out.stem}-report.html")
    for path in (out, report):
        check_writable(path, file, mapping, external, slide_table)
    given = {
        "recipe": recipe, "name": name, "source": source, "seed": seed, "kinds": kind, "predictors": predictor,
        "thresholds": thresholds, "external": external, "surgical_findings": False if before_surgery else None,
        "endometrial_lvsi": endometrial_lvsi or None, "residue": residue or None, "slides": slide_table, "features": features,
        "slide_folder": slide_folder, "cells": cells, "label": label, "encoder": encoder, "tile_um": tile_um, "mpp": mpp,
    }  # fmt: skip
    choices = recorded_settings(read_bytes(settings, MAX_MEGABYTES)) if settings else {}
    if arguments := [key for key in choices if key in signature(api.train).parameters]:
        raise InputError(f"A settings file cannot set {arguments[0]}.")
    choices |= {key: value for key, value in given.items() if value is not None}
    reading: dict[str, Any] = {"mapping": mapping, "sheet": sheet, "date_order": date_order, "extra": extra or ()}
    with ExitStack() as stack:
        if study == "ultrasound":
            choices["kept"] = stack.enter_context(journal(partial := out.with_name(f"{out.name}.partial")))
            tell(f"Features are kept in {partial} until the model is written, so that an interrupted run resumes.")
        result = api.train(study, file, model=model, cluster=cluster, progress=_progress(), **reading, **choices)
        api.save_model(result.model, out)
    tell(*result.selection.cohort.notes)
    tell_problems(result.selection)
    write_bytes(report, html.document(f"Training of {result.model.name}", sections := training_report(result.model)))
    tell(f"Wrote {out} and {report}.")
    if as_json:
        print_json(_summary(result))
    else:
        print(text.document(sections[:1]))
