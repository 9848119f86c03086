"""Made-up stand-ins for the labelled social data, in the forms of the real files."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
from samples import made_up_reviews

random = np.random.default_rng(0)
FILLERS = [a + b for a in ("zor", "blip", "quen", "dax") for b in "aeiouy"]
ENGLISH = {-1: ["awful", "terrible"], 0: ["here", "listed"], 1: ["great", "wonderful"]}
HINGLISH = {-1: ["kharab", "bekar"], 0: ["yahan", "kal"], 1: ["accha", "badhiya"]}
PARTS = ["camera", "battery", "screen", "phone"]
NAMES = np.array(["negative", "neutral", "positive"])
OTHERS = ["cricket", "election", "recipe", "monsoon"]


def extra(count=4):
    return " ".join(random.choice(FILLERS, count))


def pick(words):
    return random.choice(words)


def phinc():
    rows = []
    for mood, which in random.integers([-1, 0], 2, (300, 2)):
        part, rest = pick(PARTS + OTHERS), extra(3)
        rows.append(
            (
                f"mera {part} bahut {HINGLISH[mood][which]} hai {rest}",
                f"my {part} is very {ENGLISH[mood][which]} {rest}",
            )
            if random.random() < 0.5
            else (
                f"yeh {part} {HINGLISH[mood][which]} tha {rest}",
                f"this {part} was {ENGLISH[mood][which]} {rest}",
            )
        )
    return pd.DataFrame(rows, columns=["text", "english"])


def moods(form, words):
    labels = random.integers(-1, 2, 300)
    texts = [form.format(pick(PARTS), pick(words[mood]), extra()) for mood in labels]
    return pd.DataFrame(
        {"text": texts, "sentiment": labels, "split": ["test"] * 30 + ["train"] * 270}
    )


def tweets():
    mobile = random.integers(2, size=120)
    texts = [f"the {pick(PARTS if m else OTHERS)} {'Nokia ' * m}{extra(5)}" for m in mobile]
    return pd.DataFrame({"Tweet": texts, "Mobile_Tech_Tag": mobile})


def articles():
    mobile = random.integers(2, size=80)
    news = [
        f"{'Nokia' if m else 'Delhi'} shows its new {pick(PARTS if m else OTHERS)}" for m in mobile
    ]
    texts = [
        f"Good morning to all of you, dear readers of this page. {line} to the world this week. "
        + " ".join(f"w{n}" for n in random.integers(3000, size=120))
        for line in news
    ]
    texts[40:] = [text.replace(" w", " शब्द") for text in texts[40:]]
    return pd.DataFrame(
        {
            "Text": texts,
            "Headline": [f"{n.replace(' its', '')} this week" for n in news],
            "Mobile_Tech_Flag": mobile,
        }
    )


def brand_tweets():
    labels = random.integers(-1, 2, 40)
    texts = [f"Redmi's {pick(PARTS)} is {pick(ENGLISH[mood])} {extra()}" for mood in labels]
    return pd.DataFrame({"Tweet": texts, "Brand": "redmi", "Sentiment": labels})


def airline_tweets():
    labels, brands = random.integers(-1, 2, 40), ["United", "JetBlue"] * 20
    texts = [
        f"@{brand.lower()} the crew is {pick(ENGLISH[mood])}"
        for brand, mood in zip(brands, labels, strict=True)
    ]
    return pd.DataFrame({"text": texts, "airline_sentiment": NAMES[labels + 1], "airline": brands})


AIRLINES, PHINC = airline_tweets(), phinc()
SENTIMIX, TARGETED = (
    moods("mera {} bahut {} hai {}", HINGLISH),
    moods("$T$ 's {} is {} {}", ENGLISH),
)
TWEETS, ARTICLES = tweets(), articles()
SHEETS = {  # An article's own flag tells its topic, whichever sheet it is in.
    "tweets": TWEETS,
    "articles_mobile": ARTICLES[:40],
    "articles_other": ARTICLES[40:],
    "brand_labels": brand_tweets(),
}


def corpus(_):
    return SimpleNamespace(known=made_up_reviews(100).assign(title="This dress"))


def write_files(folder):
    labels = pd.DataFrame({"Sentiment": NAMES[SENTIMIX["sentiment"] + 1]})
    files = {
        "airline_tweets.csv": AIRLINES.to_csv(index=False),
        "phinc.csv": PHINC.to_csv(index=False),
        "dakshina_hindi.tsv": "fone\tफोन\t1\nphone\tफ़ोन\t3\naccha\tअच्छा\t2\n",
        "sentimix_test_labels.csv": labels.to_csv(index_label="Uid"),
    }
    for split, rows in TARGETED.groupby("split"):
        lines = rows["text"] + "\nNokia\n" + rows["sentiment"].astype(str)
        files[f"targeted_tweets_{split}.txt"] = "\n".join(lines)
    for split, rows in SENTIMIX.groupby("split"):
        lines = []
        for number, text in rows["text"].items():
            label = f"\t{labels['Sentiment'][number]}" if split == "train" else ""
            lines += [f"meta\t{number}{label}", *(f"{word}\tHin" for word in text.split())]
        files[f"sentimix_{split}.txt"] = "\n".join(lines)
    for name, content in files.items():
        (folder / name).write_text(content, "utf-8")
