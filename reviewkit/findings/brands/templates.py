"""Plain sentences about gadgets, made from templates, and so labelled by construction.

The labelled tweets are about people and politics. From them alone a model does not learn that
praise for a brand's camera is praise for the brand.
"""

import numpy as np
import pandas as pd

COUNT = 600
PARTS = "camera, battery, display, screen, phone, software, service, speaker, design, performance"

# Templates; their words for -1, 0 and 1; and templates that turn a word round.
ENGLISH = (
    (
        "$T$ 's {part} is {word}, the {part} on my $T$ is really {word}, $T$ {part} is so {word},"
        " the new $T$ is {word}, $T$ phones are {word}, {word} {part} from $T$,"
        " I think the $T$ has a {word} {part}"
    ),
    {
        -1: (
            "bad, poor, terrible, awful, horrible, worse, useless, broken, laggy, slow, overheating"
        ),
        0: "new, black, announced, listed, leaked, available, coming soon, 6 inches, unchanged",
        1: "good, great, excellent, amazing, superb, better, brilliant, beautiful, smooth, solid",
    },
    "$T$ 's {part} is not {word}, the $T$ is not {word} at all, $T$ {part} was never {word}",
)
HINGLISH = (
    (
        "$T$ ka {part} {word} hai, $T$ ki {part} bahut {word} hai, $T$ {word} hai,"
        " $T$ ka yeh {part} ekdum {word} nikla, mujhe $T$ ka naya {part} {word} laga,"
        " kya {word} {part} hai $T$ ka"
    ),
    {
        -1: "kharab, bekar, bakwas, ghatiya, bura, faltu, kamzor, slow, worst, wahiyat",
        0: "naya, kala, launch hua, available, aa raha, aane wala, leak hua, yahan",
        1: "accha, achchha, acchi, badhiya, shandar, zabardast, mast, behtar, best, damdar",
    },
    "$T$ ka {part} {word} nahi hai, $T$ bilkul {word} nahin hai",
)


def gadget_sentences(english: bool) -> pd.DataFrame:
    """Training rows. "Not good" is negative, and "not bad" is positive."""
    plain, words, negated = ENGLISH if english else HINGLISH
    random, rows = np.random.default_rng(0), []

    def one_of(choices: str) -> str:
        return random.choice(choices.split(", "))

    for sign in random.integers(-1, 2, COUNT):
        turned = sign != 0 and random.random() < 0.25
        template, word = (
            one_of(negated if turned else plain),
            one_of(words[-sign if turned else sign]),
        )
        rows.append((template.format(part=one_of(PARTS), word=word), sign, "train"))
    return pd.DataFrame(rows, columns=["text", "sentiment", "split"])
