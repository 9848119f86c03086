"""British spellings made American, so that "colour" and "color" count as one word."""

from breame.spelling import get_american_spelling

# breame would respell these too ("gage", "esthetic", "busses"), but Americans write them so.
AMERICAN_TOO = (
    *("aesthetic", "analyses", "axe", "buses", "cancellation", "dialogue", "disc", "epilogue"),
    *("exorcis", "gaug", "glamour", "monologue", "prologue", "travelogue"),
)


def americanize(word: str) -> str:
    """The American spelling of a lower-case word."""
    return word if word.startswith(AMERICAN_TOO) else get_american_spelling(word)
