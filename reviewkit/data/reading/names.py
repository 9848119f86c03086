"""What a column's name says about it."""

import re
import tomllib
import unicodedata
from functools import lru_cache
from pathlib import Path


def choices(words: str) -> set[str]:
    return {phrase.replace("_", " ") for phrase in words.split()}


# Left out before a name is compared, so that "attributes.reviewText.label" is "text".
REVIEW = choices("review reviews")
FILLERS = choices("the of my im label attributes customer full raw original de la del du l")
SUBJECTS = choices("""
    product item business company app hotel restaurant movie film show book game listing offering
    place clothing drug course store shop airline beer anime vehicle producto
    produit produkt artikel
""")
REPLIES = choices("""
    reply replies response responses answer developer owner seller management respuesta
    reponse antwort
""")
ANSWERS = choices("answer answers response responses")
IDENTIFIERS = choices("name id url link location")  # A location is a chain's branch.
PROMPT_WORDS = 5  # The name of a field is seldom so long.
PEOPLE = choices("reviewer author profile username nickname name email by guest who")
FACTS = choices("""
    id ids url link uri count counts number num many length language lang type date time year month
    day version age price quantity qty size index unnamed location country city address category
    status source tags image images cool funny rank page
""")
SCORES = choices("rating ratings rate star stars score valuation")
AVERAGES = choices("""
    average avg mean aggregate total percentage percent trust trustscore max best worst helpfulness
    helpful predicted
""")
# The starts of words that name one part of a review, such as "pros" or "What did you dislike?".
PART = re.compile(
    r"(pros?|cons?|contras?|contro|plus|minus|good|bad|best|worst|(dis)?like[sd]?)$|love|hate"
    r"|po[sz]iti|negati|(dis)?ad?vantag|(des)?ventaj|s?vantag|inconv|benefit|effects?$"
    r"|sideeffect|upside|downside|drawback|strength|weakness|improve|advice"
    r"|vorteil|nachteil|zalety|wady|voordel|nadel"
    r"|pluspunt|minpunt|art\u0131|eksi|kelebihan|kekurangan|достоинств|недостат|плюс|минус"
    r"|优点|缺点|良い点|悪い点|장점|단점"
)
COUNTED = re.compile("^(total|number|num)|(total|count)$")  # "thumbsUpTotal" is "thumbs up".
# "Hotel ID", "productAsin", "placeInfo/id" or "Nom du produit"; and names that need their "id".
PRODUCT = re.compile(
    rf"(?:.*info|nombre|nom|beer)?({'|'.join(sorted(SUBJECTS))})(?:unit|info)?"
    r"(u?id|asin|code|name|title|handle|url|address|)|(location|gmap)(id)"
)

# "id", "reviewId" or "Ticket ID". The App Store's feed has "id.label".
REVIEW_ID = re.compile(
    r"(?:reviews?|ticket|case|feedback|comment|response|submission|recommendation|tweet|post)"
    r"(?:u?u?id|guid|number|no)|(?P<bare>(?:unique)?(?:id|uuid|guid)(?:label)?)"
)

PARENT = "parent."  # Before the fields of a JSON object that holds reviews, and is not one.

NAMES = tomllib.loads(Path(__file__).with_name("names.toml").read_text(encoding="utf-8"))
TIERS = {role: list(map(choices, tiers)) for role, tiers in NAMES.items()}


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """The lower-case words of "thumbsUpCount" or "Review_Text", without accents or a "(1-5)"."""
    name = re.sub(r"\(.*?\)|\[.*?\]", " ", name[:200])
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    plain = re.sub(r"(?<=[a-z]{2})(?=(?:review|rating|score)s?\b)", " ", plain.lower())
    return tuple(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", plain)))


@lru_cache(maxsize=65_536)
def rank(name: str, role: str) -> float:
    """How well the name suits the role: 0 for not at all, and above 2 for a name that we know.

    A nested field is known by its own name too, unless it belongs to a person, reply or product.
    """
    *path, field = re.split(r"[./]", name)
    others = PEOPLE | {"user"} | (set() if role == "product" else SUBJECTS | FACTS)
    if role == "rating" or any(set(words(p)) & REPLIES or set(words(p)) <= others for p in path):
        return flat_rank(name, role)
    own = flat_rank(field, role) if path else 0
    return max(flat_rank(name, role), 2 + own / 10 if own > 2 else 0)


def flat_rank(name: str, role: str) -> float:
    """Spaces do not matter, so "HELPFULNESSNUMERATOR" is known too."""
    found = set(words(name))
    core = [word for word in words(name) if word not in REVIEW | FILLERS]
    core = core[:-1] if core[1:] == ["value"] and core[0] != "ratings" else core
    joined = re.sub("^reviews?|review(?=time)", "", "".join(core))
    of_review = bool(found & REVIEW) or joined != "".join(core)
    bonus = 0.5 * of_review - 0.1 * bool(found & {"raw", "original"})
    for tier, names in enumerate(TIERS[role]):
        counted = COUNTED.sub("", joined) if role.endswith("helpful_votes") and not tier else joined
        if {joined, counted} & {known.replace(" ", "") for known in names}:
            return (6, 4, 0.5)[tier] + bonus - 0.2 * (counted != joined and "total" in joined)
    if role == "text" and of_review and not set(core) - SUBJECTS - {"user"}:
        return 6 + bonus - 0.5
    if role == "product":
        match = None if of_review or joined == "place" else PRODUCT.fullmatch(joined)
        if not match:
            return 0
        return 3 + joined.endswith("id") / 2 - (match[1] in ("company", "store", "shop")) / 2
    return 0 if found & REPLIES else hint(name, role)


def is_part(name: str) -> bool:
    """Whether it names one part of a review."""
    found = set(words(name))
    is_figure = not is_question(name) and found & (FACTS | SCORES | {"votes"})
    return any(map(PART.match, found)) and not is_figure and not found & (REPLIES - {"management"})


def is_question(name: str) -> bool:
    """A survey's question, or a prompt such as "Tell us about your stay"."""
    return "?" in name or len(re.sub(r"\(.*?\)", "", name[:200]).split()) >= PROMPT_WORDS


def is_answer(name: str) -> bool:
    """Whether it names an answer without saying whose, as "Response" and "answers.text" do."""
    found = set(words(name))
    return bool(found & ANSWERS) and not found & ((REPLIES - ANSWERS) | SUBJECTS | PEOPLE | FACTS)


def is_product_id(name: str) -> bool:
    """Such as "asin" or "Hotel ID". The id of a company or a shop may be the reviewer's."""
    return rank(name, "product") > 3


def describes_no_product(name: str) -> bool:
    """Whether it names a person, a reply, a score, or a fact such as a country or a price."""
    found = set(words(name))
    others = (PEOPLE | REPLIES | SCORES | FACTS | {"user", "customer", "sentiment"}) - IDENTIFIERS
    return bool(found & others or (found & REVIEW and not found & SUBJECTS))


def is_heading(name: str) -> bool:
    """Whether it reads as the name of a column, and hardly as a cell of one."""
    found = set(words(name))
    known = any(rank(name, role) > 2 for role in ("text", "rating", "title", "product", "date"))
    return known or (bool(found) and found <= PEOPLE | FACTS | {"user"})


def hint(name: str, role: str) -> float:
    """The rank of a name that we do not know, from the words in it."""
    found = set(words(name))
    if role == "text":
        return float(bool(found & (REVIEW | TIERS[role][0])) and not is_other(name, role))
    if role == "rating" and not is_other(name, role):
        scored = found & SCORES
        if "overall" in "".join(found):
            return 6 if scored else 5
        if scored:  # With any other word, it may be the score for one aspect.
            return 2 if found - scored - {"product", "item"} else 3
        return float(found == {"label"})
    if role == "date":
        return float(bool(found & {"date", "timestamp"}) and not is_other(name, role))
    if role == "helpful_votes":
        others = PEOPLE | {"not", "no", "total", "user", "ratio", "percent", "is"}
        return float(bool(found & {"helpful", "useful"}) and not found & others)
    return 0


def is_other(name: str, role: str) -> bool:
    """Whether the name says that the column is not the review's own text, date or rating."""
    found = set(words(name))
    if is_question(name):  # A survey's question may mention anything.
        return bool(found & {"who", "name", "email", "many", "old", "age", "address"})
    if role == "date":
        events = {"release", "user", "birth", "scraped", "crawl", "export", "joined", "since"}
        return bool(found & (PEOPLE | SUBJECTS | REPLIES | events))
    subject = found & SUBJECTS and not found & REVIEW
    if role == "text":
        return bool(
            found & (REPLIES | PEOPLE | FACTS | TIERS["title"][0] | {"rating", "user"}) or subject
        )
    votes = any(rank(name, role) for role in NAMES if role.endswith("votes"))
    own = found & {"product", "item"} and found & SCORES - {"score"}  # Often the review's own.
    return bool(
        found & (REPLIES | FACTS | AVERAGES | {"sentiment"}) or (subject and not own) or votes
    )
