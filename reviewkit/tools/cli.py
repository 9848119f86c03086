"""The `reviewkit` command. Each subcommand imports what it needs, so that help is quick."""

import json
import os
import signal
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from functools import partial, wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from reviewkit.data.errors import DataError
from reviewkit.data.reading.options import Options
from reviewkit.data.writing import check_target, typed_path
from reviewkit.predictor.encoder.extra import (
    DEFAULT_ENCODER,
    DEFAULT_MINUTES,
    check_minutes,
    require,
)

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
ModelFile = Annotated[
    str, typer.Argument(help="A file from `reviewkit train`, or general, which needs no training.")
]
Texts = Annotated[
    str,
    typer.Argument(help="A table of texts, or plain text with one a line; - is standard input."),
]
CsvFile = Annotated[Path, typer.Option(help="The CSV file to write.")]
RunFolder = Annotated[
    Path | None, typer.Option(help="The run's folder.", show_default="build/<name>")
]


def from_make(name: str, meaning: str, **more: Any) -> Any:
    """An option that `make` can hand over too."""
    variable = f"REVIEWKIT_{name.upper()}"
    return typer.Option(f"--{name}", envvar=variable, show_envvar=False, help=meaning, **more)


Fast = Annotated[bool, from_make("fast", "Only count words: far faster, and less accurate.")]
Encoder = Annotated[
    str | None,
    from_make(
        "encoder", f"Fine-tune a hub name such as {DEFAULT_ENCODER}, or a folder.", metavar="NAME"
    ),
]
Minutes = Annotated[
    float | None,
    from_make("minutes", f"The most time for that ({DEFAULT_MINUTES:g}). 0 leaves it frozen."),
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
        except BrokenPipeError:  # As after `| head`. Typer ends quietly.
            raise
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


def with_reading_options(command: Callable[..., None], names: Sequence[str]) -> Callable[..., None]:
    """Give the command an option for each of these fields of `Options`."""

    @wraps(command)
    def run(**given: Any) -> None:
        given["text"] = given["text"] or os.environ.get("REVIEWKIT_TEXT") or None
        options = Options(**{name: given.pop(name) for name in names})
        command(**given, options=options)

    parameters = [p for p in signature(command).parameters.values() if p.name != "options"]
    for field in (field for field in fields(Options) if field.name in names):
        several = field.name == "text"  # Click would split its variable at spaces.
        variable = None if several else f"REVIEWKIT_{field.name.upper()}"  # From `make`.
        option = typer.Option(None, help=field.metadata["help"], envvar=variable, show_envvar=False)
        kind = list[str] | None if several else str | None
        parameters.append(
            Parameter(field.name, Parameter.KEYWORD_ONLY, default=option, annotation=kind)
        )
    run.__signature__ = signature(command).replace(parameters=parameters)  # type: ignore[attr-defined]
    return run


reads_reviews = partial(with_reading_options, names=[field.name for field in fields(Options)])
reads_texts = partial(
    with_reading_options, names=["text", "title", "sheet", "encoding", "separator"]
)


def budget(encoder: str | None, minutes: float | None, fast: bool) -> float:
    """The minutes of fine-tuning that these options ask for."""
    if fast and encoder:
        raise DataError("--fast uses no encoder, so give only one of --fast and --encoder.")
    if minutes and not encoder:
        raise DataError("--minutes is the time for fine-tuning an encoder, so give --encoder too.")
    if minutes is None:
        minutes = DEFAULT_MINUTES if encoder else 0
    check_minutes(minutes)
    return minutes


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
    out: RunFolder = None,
    quick: Annotated[bool, from_make("quick", "The answer without the lessons.")] = False,
    only: Annotated[str | None, typer.Option(help="Run one notebook, such as 03.")] = None,
    encoder: Encoder = None,
    minutes: Minutes = None,
    fast: Fast = False,
    *,
    options: Options,
) -> None:
    """Run the notebooks that are stale, and write report.html and results.csv."""
    from reviewkit.study.run import Run
    from reviewkit.tools.report.execution import NotebookError
    from reviewkit.tools.report.runner import build

    minutes = budget(encoder, minutes, fast)
    if encoder and Path(encoder).expanduser().is_dir():  # Kernels work in another folder.
        encoder = str(Path(encoder).expanduser().absolute())
    frozen, tuned = (None, encoder) if minutes else (encoder, None)
    run = replace(
        Run.of(file, out, quick), fast=fast, frozen=frozen, encoder=tuned, minutes=minutes
    )
    try:
        build(run, only, options)
    except NotebookError as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None


@command
@reads_reviews
def brief(
    file: Source = "clothing",
    out: Annotated[
        Path | None, typer.Option(help="The folder to write to.", show_default="build/<name>-brief")
    ] = None,
    themes: Annotated[
        Path | None, from_make("themes", "Your own themes, in the form of a brief's themes.txt.")
    ] = None,
    since: Annotated[
        str | None,
        from_make(
            "since", "Compare the time from this day on with the time before.", metavar="YYYY-MM-DD"
        ),
    ] = None,
    focus: Annotated[
        str | None,
        from_make(
            "focus", "One product, held against the others as its rivals.", metavar="PRODUCT"
        ),
    ] = None,
    fast: Annotated[bool, from_make("fast", "Use no encoder, and so find no themes.")] = False,
    *,
    options: Options,
) -> None:
    """Write a page that says what to fix, on which product and since when, and its tables."""
    from reviewkit.study.run import Run
    from reviewkit.tools.brief.files import PAGE, make_brief

    out = out or Path("build", f"{Run.of(file).folder.name}-brief")
    found = make_brief(file, out, themes, fast, since, focus, options)
    typer.echo(
        found.missing.get("themes", f"Themes: {len(found.themes)}.")
        + f" Alerts: {len(found.alerts):,}. Wrote {out / PAGE}, and the tables beside it."
    )


@command
@reads_reviews
def train(
    file: Source = "clothing",
    *,
    out: Annotated[Path, typer.Option(help="The model file to write.")],
    encoder: Encoder = None,
    minutes: Minutes = None,
    fast: Fast = False,
    options: Options,
) -> None:
    """Fit the rating and helpfulness models, print their held-out scores, and save one file."""
    from reviewkit.data.corpus import corpus_of, sampled
    from reviewkit.data.reading.inspection import statement
    from reviewkit.data.reading.sources import read
    from reviewkit.predictor import train
    from reviewkit.predictor.encoder.hub import default_encoder
    from reviewkit.predictor.file import save_model
    from reviewkit.tools.commands import evaluate

    minutes = budget(encoder, minutes, fast)
    check_target(out, file)
    corpus = corpus_of(reading := read(file, sampled(options)), file)
    typer.echo(statement(reading), err=True)
    if not fast and not encoder:
        encoder = default_encoder(corpus.known["document"].tolist(), replacing=out)
    save_model(model := train.train(corpus, encoder, minutes), out)
    typer.echo(
        f"{evaluate.description(model.held_out)}\n\nThose reviews were held out. The split is"
        f" {corpus.split.method}."
    )
    typer.echo(
        f"Saved {out}, after refitting it on all {len(corpus.reviews):,} reviews. The scores are"
        " from before that refit." + (" The encoder was not fine-tuned again." if minutes else "")
    )


@command
@reads_reviews
def evaluate(model: ModelFile, file: Source, fast: Fast = False, *, options: Options) -> None:
    """Score a saved model on rated reviews, beside the baseline."""
    from reviewkit.data.corpus import sampled
    from reviewkit.data.reading.inspection import statement
    from reviewkit.data.reading.sources import read
    from reviewkit.predictor.general import load_model
    from reviewkit.tools.commands import evaluate

    reading = read(file, sampled(options))
    loaded = load_model(model, fast)
    reviews = evaluate.unlearned(loaded, reading, options)
    typer.echo(statement(reading), err=True)
    typer.echo(evaluate.evaluate(loaded, reviews, len(reading.reviews) - len(reviews)))


@command
@reads_reviews
def predict(
    model: ModelFile,
    file: Texts = "-",
    *,
    out: CsvFile,
    themes: Annotated[
        Path | None, typer.Option(help="A brief's themes.txt, or your own. Adds the column themes.")
    ] = None,
    fast: Fast = False,
    options: Options,
) -> None:
    """Write each row of a file with its scores."""
    from reviewkit.data.reading.files import local, name_of
    from reviewkit.predictor.general import load_model
    from reviewkit.tools.commands import predict

    check_csv("predict", out, options, file, model, *filter(None, [themes]))
    tagger = None
    if themes:
        from reviewkit.findings.themes.file import read_themes
        from reviewkit.findings.themes.finding import theme_names
        from reviewkit.findings.themes.likeness import Encoders
        from reviewkit.predictor.general import with_encoders

        given = read_themes(themes)
        tagger = partial(theme_names, themes=given, encoders=Encoders(with_encoders()))
    with local(file) as path:
        notes = predict.predict(load_model(model, fast), path, name_of(file), options, out, tagger)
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
@reads_texts
def brands(
    file: Texts,
    out: CsvFile,
    dictionary: Annotated[Path | None, typer.Option(help="Your own file of brands.")] = None,
    headlines: Annotated[bool, flag("--headlines", "Add one to each mobile-tech article.")] = False,
    gloss: Annotated[bool, flag("--gloss", "Add Hindi and Hinglish in English words.")] = False,
    encoder: Annotated[str | None, network("Judge English with this frozen encoder.")] = None,
    writer: Annotated[str | None, network("Fine-tune this T5 for English headlines.")] = None,
    *,
    options: Options,
) -> None:
    """Write each text's language, topic and brands, and the sentiment towards each brand."""
    from reviewkit.data.reading.files import local, name_of
    from reviewkit.findings.brands.dictionary import DEFAULT, Dictionary
    from reviewkit.findings.brands.pipeline import Pipeline
    from reviewkit.tools.commands import brands

    check_csv("brands", out, options, file, dictionary or DEFAULT)
    if writer:
        require("--writer")
    known = Dictionary(dictionary or DEFAULT)
    pipeline = Pipeline(known, gloss, headlines or bool(writer), encoder, writer)
    with local(file) as path:
        report = brands.brands(pipeline, path, name_of(file), out, options)
    typer.echo(report)


@command
def explain(
    model: ModelFile, text: Annotated[str, typer.Argument(help="One review.")], fast: Fast = False
) -> None:
    """Print a review's stars, range and helpfulness, and the words that pushed up and down."""
    from reviewkit.predictor.general import load_model
    from reviewkit.tools.commands import explain

    typer.echo(explain.explain(load_model(model, fast), text))


@command
@reads_reviews
def demo(
    file: Source = "clothing",
    out: RunFolder = None,
    model: Annotated[str | None, from_make("model", "A saved model to show, or general.")] = None,
    fast: Fast = False,
    *,
    options: Options,
) -> None:
    """Open the live demo in a browser, on this computer only."""
    from reviewkit.study.run import Run
    from reviewkit.tools.demo.launch import launch

    launch(replace(Run.of(file, out), fast=fast), options, model)
