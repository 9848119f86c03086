"""The `reviewkit` command. Each subcommand imports what it needs, so that help is quick."""

import json
import signal
from collections.abc import Callable
from dataclasses import fields, replace
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from reviewkit.data.errors import DataError
from reviewkit.data.reading.options import Options
from reviewkit.data.writing import check_target, typed_path
from reviewkit.predictor.encoder.extra import DEFAULT_ENCODER, DEFAULT_MINUTES, check, require

# Plain help, because importing Rich would triple the time that it takes.
app = typer.Typer(
    rich_markup_mode=None,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)

Source = Annotated[
    str, typer.Argument(help="Reviews: a file, a folder, a URL or a data set's name.")
]
ModelFile = Annotated[Path, typer.Argument(help="A file from `reviewkit train`.")]
Encoder = Annotated[
    str | None,
    typer.Option(
        envvar="REVIEWKIT_ENCODER",
        show_envvar=False,
        metavar="NAME",
        help=f"Fine-tune an encoder too: a hub name such as {DEFAULT_ENCODER}, or a folder.",
    ),
]
Minutes = Annotated[
    float,
    typer.Option(
        envvar="REVIEWKIT_MINUTES", show_envvar=False, help="The most time for fitting it."
    ),
]


@app.callback()
def main() -> None:
    """Predict a review's star rating and helpfulness from its text."""


def command(function: Callable[..., None]) -> Callable[..., None]:
    """Expand "~/" in its paths, make a refusal one message, and let `kill` act like Ctrl-C."""

    @wraps(function)
    def run(**given: Any) -> None:
        before = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            function(**{k: typed_path(v) if isinstance(v, Path) else v for k, v in given.items()})
        except (DataError, OSError) as error:
            typer.echo(cause(error), err=True)
            raise typer.Exit(2) from None
        finally:
            signal.signal(signal.SIGTERM, before)

    # A review may start with "-".
    settings = {"ignore_unknown_options": function.__name__ == "explain"}
    return app.command(context_settings=settings)(run)


def cause(error: Exception) -> str:
    if not isinstance(error, OSError) or not error.strerror:
        return str(error)
    return f"Cannot use {error.filename or 'a file'}: {error.strerror}."


def reads_reviews(command: Callable[..., None]) -> Callable[..., None]:
    """Give the command an option for each field of `Options`."""

    @wraps(command)
    def run(**given: Any) -> None:
        options = Options(**{field.name: given.pop(field.name) for field in fields(Options)})
        command(**given, options=options)

    parameters = [p for p in signature(command).parameters.values() if p.name != "options"]
    for field in fields(Options):
        option = typer.Option(
            None,
            help=field.metadata["help"],
            envvar=f"REVIEWKIT_{field.name.upper()}",  # This is how `make` hands them over.
            show_envvar=False,
        )
        parameters.append(
            Parameter(field.name, Parameter.KEYWORD_ONLY, default=option, annotation=str | None)
        )
    run.__signature__ = signature(command).replace(parameters=parameters)  # type: ignore[attr-defined]
    return run


@command
@reads_reviews
def inspect(
    file: Source,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    *,
    options: Options,
) -> None:
    """Show how a file is read: its columns, its scale, and the rows that are dropped."""
    from reviewkit.data.corpus import sampled
    from reviewkit.data.reading.inspection import description, facts
    from reviewkit.data.reading.sources import read

    reading = read(file, sampled(options))
    typer.echo(json.dumps(facts(reading), indent=2) if as_json else description(reading))


@command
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
    encoder: Encoder = None,
    minutes: Minutes = DEFAULT_MINUTES,
    *,
    options: Options,
) -> None:
    """Run the notebooks that are stale, and write report.html and results.csv."""
    from reviewkit.study.run import Run
    from reviewkit.tools.report.execution import NotebookError
    from reviewkit.tools.report.runner import build

    check(encoder, minutes)
    if encoder and Path(encoder).expanduser().is_dir():  # Kernels work in another folder.
        encoder = str(Path(encoder).expanduser().absolute())
    try:
        build(replace(Run.of(file, out, quick), encoder=encoder, minutes=minutes), only, options)
    except NotebookError as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None


@command
@reads_reviews
def train(
    file: Source = "clothing",
    *,
    out: Annotated[Path, typer.Option(help="The model file to write.")],
    encoder: Encoder = None,
    minutes: Minutes = DEFAULT_MINUTES,
    options: Options,
) -> None:
    """Fit the rating and helpfulness models, print their held-out scores, and save one file."""
    from reviewkit.data.corpus import corpus_of, sampled
    from reviewkit.data.reading.inspection import statement
    from reviewkit.data.reading.sources import read
    from reviewkit.predictor import train
    from reviewkit.predictor.file import save_model
    from reviewkit.tools.commands import evaluate

    check(encoder, minutes)
    check_target(out, file)
    corpus = corpus_of(reading := read(file, sampled(options)), file)
    typer.echo(statement(reading), err=True)
    tuned = None if encoder is None else train.fit_encoder(corpus, encoder, minutes)
    save_model(model := train.train(corpus, tuned), out)
    typer.echo(
        f"{evaluate.description(model.held_out)}\n\nThose reviews were held out. The split is"
        f" {corpus.split.method}."
    )
    typer.echo(
        f"Saved {out}, after refitting it on all {len(corpus.reviews):,} reviews. The scores are"
        " from before that refit." + " The encoder was not fine-tuned again." * bool(encoder)
    )


@command
@reads_reviews
def evaluate(model: ModelFile, file: Source, *, options: Options) -> None:
    """Score a saved model on rated reviews, beside the baseline."""
    from reviewkit.data.corpus import sampled
    from reviewkit.data.reading.inspection import statement
    from reviewkit.data.reading.sources import read
    from reviewkit.predictor.file import load_model
    from reviewkit.tools.commands import evaluate

    loaded, reading = load_model(model), read(file, sampled(options))
    reviews = evaluate.unlearned(loaded, reading, options)
    typer.echo(statement(reading), err=True)
    typer.echo(evaluate.evaluate(loaded, reviews, len(reading.reviews) - len(reviews)))


@command
@reads_reviews
def predict(
    model: ModelFile,
    file: Annotated[
        str, typer.Argument(help="Reviews, or plain text with one a line; - is standard input.")
    ] = "-",
    *,
    out: Annotated[Path, typer.Option(help="The CSV file to write.")],
    options: Options,
) -> None:
    """Write each row of a file with its scores."""
    from reviewkit.data.progress import row_counter
    from reviewkit.data.reading.files import local, name_of
    from reviewkit.predictor.file import load_model
    from reviewkit.tools.commands import predict

    check_csv("predict", out, options, file, model)
    loaded = load_model(model)
    with local(file) as path:
        notes = predict.predict(loaded, path, name_of(file), out, options, row_counter())
    typer.echo("\n".join(notes), err=True)


def check_csv(command: str, out: Path, options: Options, *inputs: str | Path) -> None:
    check_target(out, *inputs)
    if out.suffix.lower()[1:] in ("xlsx", "xls", "parquet", "json", "jsonl", "tsv", "gz", "zip"):
        raise DataError(f"{command} writes CSV. Give --out a name that ends in .csv.")
    if options.most():
        raise DataError(f"{command} scores every row, so it takes no --sample.")


def flag(name: str, meaning: str) -> Any:
    return typer.Option(name, help=meaning)


def network(meaning: str) -> Any:
    return typer.Option(metavar="NAME", help=f"{meaning} A hub name or a folder.")


@command
def brands(
    file: Annotated[
        str,
        typer.Argument(
            help="Tweets or articles, or plain text with one a line; - is standard input."
        ),
    ],
    out: Annotated[Path, typer.Option(help="The CSV file to write.")],
    dictionary: Annotated[Path | None, typer.Option(help="Your own file of brands.")] = None,
    headlines: Annotated[bool, flag("--headlines", "Add one to each mobile-tech article.")] = False,
    gloss: Annotated[bool, flag("--gloss", "Add Hindi and Hinglish in English words.")] = False,
    translate_first: Annotated[
        bool, flag("--translate-first", "Judge the English, not the original.")
    ] = False,
    encoder: Annotated[str | None, network("Fine-tune this encoder for sentiment.")] = None,
    translator: Annotated[str | None, network("Add this model's translation, not a gloss.")] = None,
    writer: Annotated[str | None, network("Fine-tune this T5 for English headlines.")] = None,
    text: Annotated[str | None, typer.Option(help="The column of texts.")] = None,
    title: Annotated[str | None, typer.Option(help="The column of titles, or none.")] = None,
    sheet: Annotated[str | None, typer.Option(help="The workbook's sheet.")] = None,
    encoding: Annotated[str | None, typer.Option(help="The text encoding, such as cp1251.")] = None,
) -> None:
    """Write each text's language, topic and brands, and the sentiment towards each brand."""
    from reviewkit.data.progress import row_counter
    from reviewkit.data.reading.files import local, name_of
    from reviewkit.findings.brands.dictionary import DEFAULT, Dictionary
    from reviewkit.findings.brands.pipeline import Pipeline
    from reviewkit.tools.commands import brands

    options = Options(text=text, title=title, sheet=sheet, encoding=encoding)
    check_csv("brands", out, options, file, dictionary or DEFAULT)
    if encoder or translator or writer:
        require("--encoder, --translator or --writer")
    switches = gloss, translate_first, headlines or bool(writer)
    pipeline = Pipeline(Dictionary(dictionary or DEFAULT), *switches, encoder, translator, writer)
    with local(file) as path:
        report = brands.brands(pipeline, path, name_of(file), out, options, row_counter())
    typer.echo(report)


@command
def explain(model: ModelFile, text: Annotated[str, typer.Argument(help="One review.")]) -> None:
    """Print a review's stars, range and helpfulness, and the words that pushed up and down."""
    from reviewkit.predictor.file import load_model
    from reviewkit.tools.commands import explain

    typer.echo(explain.explain(load_model(model), text))


@command
@reads_reviews
def demo(
    file: Source = "clothing",
    out: Annotated[
        Path | None, typer.Option(help="The run's folder.", show_default="build/<name>")
    ] = None,
    model: Annotated[
        Path | None,
        typer.Option(envvar="REVIEWKIT_MODEL", show_envvar=False, help="A saved model to show."),
    ] = None,
    *,
    options: Options,
) -> None:
    """Open the live demo in JupyterLab, on this computer only."""
    from reviewkit.study.run import Run
    from reviewkit.tools.demo.launch import launch

    launch(Run.of(file, out), options, model)
