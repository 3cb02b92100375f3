"""`riskboard` alone: the dashboard."""

import os
import runpy
import sys
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import typer

from riskboard import signin
from riskboard.cli.app import app
from riskboard.errors import InputError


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
    address: Annotated[
        str, typer.Option(help="Where to listen. Anywhere but this machine needs sign-in.")
    ] = "127.0.0.1",
    public_url: Annotated[
        str | None, typer.Option(help="The department's address, at which the sign-in proxy answers.")
    ] = None,
    slides: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="A folder of slides for the Slides screen.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the dashboard in a browser.")] = True,
) -> None:
    """Endometrial and kidney cancer risk. With no command, opens the dashboard, on this machine only."""
    if context.invoked_subcommand is None:
        signin.check_address(address)
        # The other safe defaults are in the config file beside the script, which `streamlit run` reads too.
        options = [f"--server.address={address}", "--browser.gatherUsageStats=false"]
        if public_url:
            if not signin.settings() or not (site := urlsplit(public_url)).hostname:
                raise InputError(
                    "--public-url needs sign-in to be configured, and an address such as https://riskboard.example."
                )
            options += [f"--server.allowedHosts={site.hostname}", f"--browser.serverAddress={site.hostname}"]
            options += [f"--server.corsAllowedOrigins={site.scheme}://{site.netloc}"]
            browser = False
        if slides:
            os.environ["RISKBOARD_SLIDES"] = str(slides.resolve())
        options += [f"--server.port={port}"] * bool(port) + ["--server.headless=true"] * (not browser)
        sys.argv = ["streamlit", "run", str(script()), *options]
        runpy.run_module("streamlit", run_name="__main__")
