"""`riskboard` alone: the dashboard."""

import runpy
import sys
from pathlib import Path
from typing import Annotated

import typer

from riskboard.cli.app import app


def script() -> Path:
    """The entry script: inside the package when installed from a wheel, and at the top of a checkout otherwise."""
    package = Path(__file__).parents[1]
    installed = package / "dashboard" / "app.py"
    return installed if installed.exists() else package.parents[1] / "app.py"


@app.callback(invoke_without_command=True)
def dashboard(
    context: typer.Context,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default, the first free port from 8501.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the dashboard in a browser.")] = True,
) -> None:
    """Endometrial and kidney cancer risk. With no command, opens the dashboard, on this machine only."""
    if context.invoked_subcommand is None:
        # The other safe defaults are in the config file beside the script, which `streamlit run` reads too.
        options = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
        options += [f"--server.port={port}"] * bool(port) + ["--server.headless=true"] * (not browser)
        sys.argv = ["streamlit", "run", str(script()), *options]
        runpy.run_module("streamlit", run_name="__main__")
