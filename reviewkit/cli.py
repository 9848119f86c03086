"""The `reviewkit` command. Each subcommand imports what it needs, so that help is quick."""

import json
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from reviewkit.data.errors import DataError
from reviewkit.data.options import Options

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

Source = Annotated[
    str, typer.Argument(help="Reviews: a file, a folder, a URL or a data set's name.")
]


@app.callback()
def main() -> None:
    """Predict a review's star rating and helpfulness from its text."""


def reads_reviews(command: Callable[..., None]) -> Callable[..., None]:
    """Give the command an option for each field of `Options`, and make a refusal one message."""

    @wraps(command)
    def run(**given: Any) -> None:
        try:
            options = Options(**{field.name: given.pop(field.name) for field in fields(Options)})
            command(**given, options=options)
        except (DataError, OSError) as error:
            typer.echo(error, err=True)
            raise typer.Exit(2) from None

    parameters = [p for p in signature(command).parameters.values() if p.name != "options"]
    for field in fields(Options):
        option = typer.Option(
            None,
            help=field.metadata["help"],
            envvar=f"REVIEWKIT_{field.name.upper()}",  # This is how `make` hands them over.
            show_envvar=False,
            rich_help_panel="If the file needs help",
        )
        parameters.append(
            Parameter(field.name, Parameter.KEYWORD_ONLY, default=option, annotation=str | None)
        )
    run.__signature__ = signature(command).replace(parameters=parameters)  # type: ignore[attr-defined]
    return run


@app.command()
@reads_reviews
def inspect(
    file: Source,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    *,
    options: Options,
) -> None:
    """Show how a file is read: its columns, its scale, and the rows that are dropped."""
    from reviewkit.data.corpus import sampled
    from reviewkit.data.inspection import description, facts
    from reviewkit.data.sources import read

    reading = read(file, sampled(options))
    typer.echo(json.dumps(facts(reading), indent=2) if as_json else description(reading))


@app.command()
@reads_reviews
def report(
    file: Source = "clothing",
    out: Annotated[
        Path | None, typer.Option(help="The folder to write to.", show_default="build/<name>")
    ] = None,
    quick: Annotated[
        bool,
        typer.Option(
            "--quick",
            envvar="REVIEWKIT_QUICK",
            show_envvar=False,
            help="The answer without the lessons.",
        ),
    ] = False,
    only: Annotated[str | None, typer.Option(help="Run one notebook, such as 03.")] = None,
    *,
    options: Options,
) -> None:
    """Run the notebooks that are stale, and write report.html and results.csv."""
    from reviewkit.report.execution import NotebookError
    from reviewkit.report.runner import build
    from reviewkit.run import Run

    try:
        build(Run.of(file, out, quick), only, options)
    except NotebookError as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None
