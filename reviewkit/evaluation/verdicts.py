"""Is a model any good? Each such question is decided, and put into words, here alone."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from reviewkit.data.votes import FEWEST_SCORED
from reviewkit.evaluation.intervals import Difference, Scorer

USEFUL_GAIN = 0.01  # A smaller cut in the error of helpfulness is not called better, however sure.


def beats_guess(leads: Mapping[str, Difference], reviews: int) -> list[str]:
    """The metrics in which a rating model is clearly ahead of the majority class."""
    better = [metric for metric, lead in leads.items() if lead.verdict == "better"]
    return better if reviews >= FEWEST_SCORED else []


def against_guess(leads: Mapping[str, Difference], reviews: int) -> str:
    """Whether a rating model beats the majority class, from its lead in each metric."""
    if reviews < FEWEST_SCORED:
        return (
            f"The model is not clearly better than a guess: too few reviews ({reviews}) were"
            " scored to tell."
        )
    better = beats_guess(leads, reviews)
    if others := [metric for metric in leads if metric not in better]:
        but = f", though it is in {listed(better)}" if better else ""
        return f"The model is not clearly better than a guess in {' or '.join(others)}{but}."
    return f"The model clearly beats a guess that ignores the text, in {listed(better)}."


def baselines_beaten(scorer: Scorer, ours: Any, baselines: Mapping[str, Any]) -> dict[str, bool]:
    """Whether our error, the scorer's first metric, is clearly and usefully below each one's."""
    error, beaten = scorer.metrics[0], {}
    scorer.draws([ours, *baselines.values()])
    for name, guesses in baselines.items():
        change = scorer.differences(ours, guesses)[error.name]
        useful = -change.value > USEFUL_GAIN * error.measure(scorer.truth, guesses)
        beaten[name] = change.verdict == "better" and bool(useful)
    return beaten


def against_baselines(beaten: Mapping[str, bool]) -> str:
    """One plain sentence, from whether each baseline is beaten. The constant comes first."""
    constant, *others = beaten
    if not beaten[constant]:
        return "It does not beat a constant by a clear and useful margin."
    if unbeaten := [name for name in others if not beaten[name]]:
        return (
            f"It beats a constant, but is not clearly better than {listed(unbeaten, joint='or')}."
        )
    return f"It is clearly better than {listed(beaten)}."


def place_among_rivals(verdicts: pd.Series) -> str:
    """Where the winner stands in one metric, from each rival's verdict against it."""
    beaten, ahead, level = (
        list(verdicts.index[verdicts == verdict])
        for verdict in ("worse", "better", "no clear difference")
    )
    count = "all" if len(beaten) == len(verdicts) else f"{len(beaten) or 'none'} of the"
    clauses = [f"it is clearly ahead of {count} {len(verdicts)} others"]
    if len(verdicts) == 1:
        clauses = [f"it is clearly ahead of “{name}”" for name in beaten]
    if level:
        clauses.append(f"it cannot be told from {listed(level, quoted=True)}")
    if ahead:
        clauses.append(f"it is behind {listed(ahead, quoted=True)}")
    return f"In {verdicts.name} {'; '.join(clauses)}."


def listed(items: Iterable[Any], quoted: bool = False, joint: str = "and") -> str:
    """For example "a, b and c"."""
    *most, last = [f"“{item}”" if quoted else str(item) for item in items] or ["none"]
    return f"{', '.join(most)} {joint} {last}" if most else last
