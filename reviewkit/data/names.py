"""What a column's name says about it."""

import re
import unicodedata
from functools import lru_cache


def choices(words: str) -> set[str]:
    return {phrase.replace("_", " ") for phrase in words.split()}


# Left out before a name is compared, so that "attributes.reviewText.label" is "text".
REVIEW = choices("review reviews")
FILLERS = choices("the of im label value attributes customer full raw original de la del")
SUBJECTS = choices(
    "product item business company app hotel restaurant movie film show book game listing offering "
    "place clothing drug course store shop airline producto produit produkt artikel"
)
REPLIES = choices(
    "reply replies response responses answer developer owner seller management respuesta reponse"
    " antwort"
)
PEOPLE = choices("reviewer author profile username nickname name email")
FACTS = choices(
    "id ids url link uri count counts number num length language lang type date time year month day"
    " version age price quantity qty size index unnamed location country city address category"
    " status source tags image images verified cool funny rank page"
)
AVERAGES = choices(
    "average avg mean aggregate total percentage percent trust trustscore max best worst"
    " helpfulness helpful predicted"
)

# For each role, names from the best to the weakest.
NAMES = {
    "text": [
        (
            "text body content comment comments feedback reviewtext reviewbody texto comentario"
            " resena opinion avis commentaire texte kommentar rezension bewertungstext testo"
            " recensione avaliacao"
        ),
        "message description verbatim sentence bewertung",
    ],
    "rating": [
        (
            "rating ratings star stars star_rating overall overall_rating ratings_overall"
            " overall_score score rate user_rating user_score reviewer_score reviewer_rating grade"
            " note nota calificacion puntuacion valoracion estrellas estrelas etoiles sterne"
            " bewertung voto valutazione"
        ),
        "class_index polarity sentiment recommended recommend recommendation voted_up",
    ],
    "title": ["title summary headline heading subject titulo titre titel titolo"],
    "product": [
        "parent_asin product_parent parent_id",
        "product asin asins sku package_name imdb_id tconst isbn productid",
    ],
    "date": [
        "unix_time timestamp",
        (
            "date time at created created_at created_date published published_at published_date"
            " date_published posted posted_at date_posted submit_date_and_time submission_time"
            " datetime fecha datum data"
        ),
        "updated date_added",
    ],
    "helpful_votes": [
        (
            "helpful helpful_votes helpful_vote helpful_count helpfulness helpfulness_numerator"
            " num_helpful found_helpful useful useful_count useful_votes votes_useful thumbs_up"
            " thumbs_up_count like likes like_count likes_count upvote upvotes up_votes"
            " positive_feedback_count total_pos_feedback_count vote_sum votes_up num_helpful_votes"
            " helpful_yes"
        ),
        "vote votes n_votes vote_count",
    ],
    "total_votes": [
        (
            "total_votes votes_total total_vote helpfulness_denominator total_feedback_count"
            " total_reactions"
        ),
        "vote_count votes total",
    ],
    "unhelpful_votes": [
        "unhelpful unhelpful_votes unhelpful_count not_helpful not_helpful_count not_helpful_votes"
        " dislike dislikes dislike_count thumbs_down thumbs_down_count downvote downvotes"
        " down_votes negative_feedback_count total_neg_feedback_count helpful_no"
    ],
    "release_year": ["release_year"],
    "split": ["split"],
}
TIERS = {role: list(map(choices, tiers)) for role, tiers in NAMES.items()}


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """The lower-case words of "thumbsUpCount" or "Review_Text", without accents or a "(1-5)"."""
    name = re.sub(r"\(.*?\)|\[.*?\]", " ", name[:200])
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return tuple(re.findall(r"[^\W_]+", plain.lower()))


@lru_cache(maxsize=65_536)
def rank(name: str, role: str) -> float:
    """How well the name suits the role: 0 for not at all, and above 2 for a name that we know.

    Spaces do not matter, so "HELPFULNESSNUMERATOR" is known too.
    """
    found = set(words(name))
    core = [word for word in words(name) if word not in REVIEW | FILLERS]
    joined = re.sub("^reviews?|review(?=time)", "", "".join(core))
    of_review = 0.5 * (bool(found & REVIEW) or joined != "".join(core))
    for tier, names in enumerate(TIERS[role]):
        if joined in {known.replace(" ", "") for known in names}:
            return 6 - 2 * tier + of_review if tier < 2 or role == "product" else 1.5
    if found & REPLIES or len(core) > 5:
        return 0
    if role == "text":
        if of_review and not set(core) - SUBJECTS - {"user"}:
            return 6
        return float(bool(found & (REVIEW | TIERS[role][0])) and not is_other(name, role))
    if role == "rating":
        if found == {"label"}:
            return 1
        return 2 * (
            bool(found & {"rating", "ratings", "star", "stars", "score"})
            and not is_other(name, role)
        )
    if role == "product" and not of_review:
        subject = re.fullmatch(
            rf"(?:.*info)?({'|'.join(SUBJECTS)})(id|code|name|title|url|)", joined
        )
        return (
            0
            if not subject
            else 3 + (subject[2] == "id") / 2 - (subject[1] in ("company", "store", "shop")) / 2
        )
    if role == "date":
        return float(
            bool(found & {"date", "timestamp"})
            and not found
            & (PEOPLE | SUBJECTS | {"release", "user", "birth", "scraped", "crawl", "export"})
        )
    if role == "helpful_votes":
        return float(
            bool(found & {"helpful", "useful"})
            and not found & (PEOPLE | {"not", "no", "total", "user", "ratio", "percent", "is"})
        )
    return 0


def is_other(name: str, role: str) -> bool:
    """Whether the name says that the column is something else than a review's text, or rating."""
    found = set(words(name))
    subject = found & SUBJECTS and not found & REVIEW
    if role == "text":
        return bool(
            found & (REPLIES | PEOPLE | FACTS | TIERS["title"][0] | {"rating", "user"}) or subject
        )
    votes = any(rank(name, votes) for votes in ("helpful_votes", "total_votes", "unhelpful_votes"))
    own = found & {"product", "item"} and found & {"rating", "stars"}  # Often the review's own.
    return bool(
        found & (REPLIES | FACTS | AVERAGES | {"sentiment"}) or (subject and not own) or votes
    )
