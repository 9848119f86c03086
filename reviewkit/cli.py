"""The `reviewkit` command. Each subcommand imports what it needs, so that help is quick."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def main() -> None:
    """Predict a review's star rating and helpfulness from its text."""


@app.command()
def report(
    file: Annotated[
        str, typer.Argument(help="A review table in Parquet, or a data set's name.")
    ] = "clothing",
    out: Annotated[
        Path | None, typer.Option(help="The folder to write to.", show_default="build/<name>")
    ] = None,
    only: Annotated[str | None, typer.Option(help="Run one notebook, such as 03.")] = None,
) -> None:
    """Run the notebooks that are stale, and write report.html and results.csv."""
    from reviewkit.data.errors import DataError
    from reviewkit.report.execution import NotebookError
    from reviewkit.report.runner import build
    from reviewkit.run import Run

    try:
        build(Run.of(file, out), only)
    except (DataError, OSError) as error:
        typer.echo(error, err=True)
        raise typer.Exit(2) from None
    except NotebookError as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None
