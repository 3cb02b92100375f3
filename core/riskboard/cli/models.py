"""Commands for the models on this machine."""

from pathlib import Path

import typer

from riskboard.cli.app import AsJson, Study, app, print_json, tell

models = typer.Typer(help="List, adopt and roll back this machine's models.", no_args_is_help=True)
app.add_typer(models, name="models")


@models.command("list")
def list_models(as_json: AsJson = False) -> None:
    """The shipped and the local models. A star marks each one in use."""
    from riskboard.models import store
    from riskboard.models.file import STUDIES

    rows = []
    for study in STUDIES:
        local, faults = store.local(study)
        tell(*faults)
        in_use = store.in_use(study)
        rows += [
            {"study": study, "model": m.title, "data": m.data, "in_use": m is in_use}
            for m in (store.shipped(study), *local)
            if m
        ]
    if as_json:
        print_json({"models": rows})
    else:
        print("\n".join(f"{'*' if row['in_use'] else ' '} {row['study']:15} {row['model']}" for row in rows))


@models.command()
def adopt(file: Path) -> None:
    """Import a model file, and make it the one that the screens and commands use."""
    from riskboard.models import store

    store.adopt(model := store.load(file))
    tell(f"Adopted {model.title}." + " It is used in demonstrations only." * model.is_teaching)


@models.command("roll-back")
def roll_back(study: Study) -> None:
    """Return to the model that was in use before the last adoption."""
    from riskboard.models import store

    store.roll_back(study)
    tell(f"In use: {model.title if (model := store.in_use(study)) else 'no model'}.")
