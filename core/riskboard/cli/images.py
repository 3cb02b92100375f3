"""Commands for scans and slides."""

from pathlib import Path
from typing import Annotated, Any

import typer

from riskboard.cli.app import AsJson, ModelFile, app, print_json, tell


@app.command()
def radscore(
    image: Annotated[Path, typer.Argument(help="DICOM, PNG, JPEG, NRRD or NIfTI.")],
    mask: Annotated[Path, typer.Argument(help="PNG, NIfTI, NRRD or Slicer's .seg.nrrd.")],
    spacing: Annotated[
        float | None, typer.Option(metavar="MM", help="Of a pixel. Needed where the file does not give it.")
    ] = None,
    frame: Annotated[int | None, typer.Option(min=1, help="Of a cine, counted from 1.")] = None,
    segment: Annotated[str | None, typer.Option(help="Of a mask that has several.")] = None,
    grade: Annotated[str | None, typer.Option(help="On biopsy, for a hospital's model of LVSI.")] = None,
    model: ModelFile = None,
    all_features: Annotated[
        bool, typer.Option("--all-features", help="All 837, and not only the score's seven.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """The published Rad-score of an outlined ultrasound scan, as JSON."""
    import math

    from riskboard import api

    result = api.radscore(image, mask, spacing_mm=spacing, frame=frame, segment=segment, model=model)
    features = result.all_features() if all_features else result.features
    chance = result.chance({"grade": grade}) if result.model.logistic and not result.model.is_teaching else None
    tell(*result.warnings)
    found: dict[str, Any] = {"rad_score": result.score, "centile": result.centile, "reference": result.model.data}
    found |= {"spacing_mm": result.spacing[0], "spacing_down_mm": result.spacing[1], **vars(result.size)}
    found |= {
        "moved_by_shift": result.moved_by_shift,
        "moved_by_residue": result.moved_by_residue,
        "warnings": result.warnings,
    }
    found |= {"lvsi": chance.estimate.model_dump()} if chance else {}
    found["features"] = {name: value if math.isfinite(value) else None for name, value in features.items()}
    print_json(found, indent=None if as_json else 1)
