"""What the models read of a review: its title, if it has one, and then its text."""

import pandas as pd


def documents(reviews: pd.DataFrame) -> pd.Series:
    if "title" not in reviews:
        return reviews["text"]
    titles = reviews["title"].str.strip()
    sentences = titles.where(titles.str.endswith((".", "!", "?")), titles + ".")
    return (sentences + " ").fillna("") + reviews["text"]
