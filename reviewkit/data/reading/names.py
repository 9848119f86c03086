"""What a column's name says about it. The names and words that we know are in `names.toml`."""

import re
import tomllib
import unicodedata
from functools import lru_cache
from pathlib import Path
from types import SimpleNamespace

VOCABULARY = tomllib.loads(Path(__file__).with_name("names.toml").read_text(encoding="utf-8"))
ROLES = {
    role: [set(tier.replace("_", "").split()) for tier in tiers]
    for role, tiers in VOCABULARY["roles"].items()
}
WORDS = SimpleNamespace(**{kind: set(text.split()) for kind, text in VOCABULARY["words"].items()})
PATTERNS = {kind: "|".join(text.split()) for kind, text in VOCABULARY["patterns"].items()}

# The ranks of a name for a role, from the best to the weakest. Those above ASPECT are "known".
FIRST_TIER = 6  # "rating"
OVERALL = 5  # "Overall experience"
SECOND_TIER = 4  # "points"
DESCRIPTIVE = 3  # "Product rating", "Hotel name"
ASPECT = 2  # "Food rating"
HINTED = 1  # "label"
THIRD_TIER = 0.5  # "month"
# Within a rank, "review date" beats "date", and "hotel id" beats "hotel". A nudge only breaks ties.
BONUS, NUDGE = 0.5, 0.1

PARENT = "parent."  # Before the fields of a JSON object that holds reviews, and is not one.
PROMPT_WORDS = 5  # The name of a field is seldom so long.
LONGEST_NAME = 200  # Characters. A longer cell is no column's name, and would be slow to search.
PRODUCT = re.compile(
    f"(?:{PATTERNS['before_subject']})?({'|'.join(sorted(WORDS.subjects))})"
    f"{PATTERNS['after_subject']}|{PATTERNS['place_id']}"
)


@lru_cache(maxsize=65_536)
def rank(name: str, role: str) -> float:
    """How well the name suits the role, or 0 for not at all.

    A nested field is known by its own name too, unless it belongs to a person, reply or product.
    It then ranks below every known name that is not nested.
    """
    *path, field = re.split(r"[./]", name)
    owners = WORDS.people | {"user"}
    if role != "product":
        owners |= WORDS.subjects | WORDS.facts
    is_owned = any(mentions(step, WORDS.replies) or set(words(step)) <= owners for step in path)
    if path and role != "rating" and not is_owned and is_known(field, role):
        return max(whole_rank(name, role), ASPECT + NUDGE * rank(field, role))
    return whole_rank(name, role)


def is_known(name: str, role: str) -> bool:
    """Whether the name alone is good reason to take the column for the role."""
    return rank(name, role) > ASPECT


def whole_rank(name: str, role: str) -> float:
    """The rank of all the name's words. Spaces do not matter, so "HELPFULVOTES" is known too."""
    core = [word for word in words(name) if word not in WORDS.review | WORDS.fillers]
    if core[1:] == ["value"] and core[0] != "ratings":  # "ratings.value" is value for money.
        core.pop()
    joined, removed = re.subn("^reviews?|review(?=time)", "", "".join(core))
    of_review = removed or mentions(name, WORDS.review)
    bonus = BONUS if of_review else 0
    if mentions(name, WORDS.unedited):
        bonus -= NUDGE
    for tier, names in zip((FIRST_TIER, SECOND_TIER, THIRD_TIER), ROLES[role], strict=False):
        counted = joined
        if role.endswith("helpful_votes") and tier == FIRST_TIER:  # "thumbsUpTotal" is "thumbs up".
            counted = re.sub("^(total|number|num)|(total|count)$", "", joined)
        if {joined, counted} & names:
            may_be_all_votes = counted != joined and "total" in joined
            return tier + bonus - (2 * NUDGE if may_be_all_votes else 0)
    if role == "text" and of_review and set(core) <= WORDS.subjects | {"user"}:  # "Hotel review"
        return FIRST_TIER + bonus - BONUS
    if role == "product":
        return 0 if of_review else product_rank(joined)
    return 0 if mentions(name, WORDS.replies) or is_other(name, role) else hinted_rank(name, role)


def product_rank(joined: str) -> float:
    """The rank of a name such as "hotelid". A bare "place" is as often the reviewer's town."""
    if joined == "place" or not (match := PRODUCT.fullmatch(joined)):
        return 0
    found = DESCRIPTIVE + BONUS if joined.endswith("id") else DESCRIPTIVE
    return found - BONUS if match[1] in WORDS.firms else found


def hinted_rank(name: str, role: str) -> float:
    """The rank of a name that is not listed, from the words in it."""
    found = set(words(name))
    if role == "rating" and "overall" in "".join(words(name)):
        return FIRST_TIER if found & WORDS.scores else OVERALL
    if role == "rating" and found & WORDS.scores:
        return DESCRIPTIVE if found <= WORDS.scores | WORDS.goods else ASPECT
    hints = {
        "text": found & (WORDS.review | ROLES["text"][0]),
        "rating": found == {"label"},
        "date": found & WORDS.dates,
        "helpful_votes": found & WORDS.helpful,
    }
    return HINTED if hints.get(role) else 0


def is_other(name: str, role: str) -> bool:
    """Whether the name rules the role out, as "user_since" does for the date."""
    if role == "helpful_votes":
        return mentions(name, WORDS.people | WORDS.not_helpful_votes)
    if role == "product":
        others = WORDS.people | WORDS.replies | WORDS.scores | WORDS.facts
        others = (others | {"user", "customer", "sentiment"}) - WORDS.identifiers
        of_review = mentions(name, WORDS.review) and not mentions(name, WORDS.subjects)
        return of_review or mentions(name, others)
    if is_question(name):  # A survey's question may mention anything.
        return mentions(name, WORDS.personal)
    if role == "date":
        return mentions(name, WORDS.people | WORDS.subjects | WORDS.replies | WORDS.events)
    of_subject = mentions(name, WORDS.subjects) and not mentions(name, WORDS.review)
    if role == "text":
        others = WORDS.replies | WORDS.people | WORDS.facts | ROLES["title"][0] | {"rating", "user"}
        return of_subject or mentions(name, others)
    if role == "rating":
        # A "product rating" is often the review's own, and a "product score" is not.
        is_own = mentions(name, WORDS.goods) and mentions(name, WORDS.scores - {"score"})
        return (
            (of_subject and not is_own)
            or mentions(name, WORDS.replies | WORDS.facts | WORDS.computed)
            or any(rank(name, votes) for votes in ROLES if votes.endswith("votes"))
        )
    return False


def is_part(name: str) -> bool:
    """Whether it names one part of a review, such as "pros" or "Advice to management"."""
    is_figure = not is_question(name) and mentions(name, WORDS.facts | WORDS.scores | {"votes"})
    is_reply = mentions(name, WORDS.replies - {"management"})
    return any(re.match(PATTERNS["part"], w) for w in words(name)) and not (is_figure or is_reply)


def is_question(name: str) -> bool:
    """Whether it is a survey's question, or a prompt such as "Tell us about your stay"."""
    return "?" in name or len(re.sub(r"\(.*?\)", "", name[:LONGEST_NAME]).split()) >= PROMPT_WORDS


def is_answer(name: str) -> bool:
    """Whether it names an answer without saying whose, as "Response" and "answers.text" do."""
    whose = (WORDS.replies - WORDS.answers) | WORDS.subjects | WORDS.people | WORDS.facts
    return mentions(name, WORDS.answers) and not mentions(name, whose)


def is_heading(name: str) -> bool:
    """Whether it reads as the name of a column, and hardly as a cell of one."""
    found = set(words(name))
    known = any(is_known(name, role) for role in ("text", "rating", "title", "product", "date"))
    return known or (bool(found) and found <= WORDS.people | WORDS.facts | {"user"})


def mentions(name: str, some: set[str]) -> bool:
    """Whether the name has any of these words."""
    return not some.isdisjoint(words(name))


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """The lower-case words of "thumbsUpCount" or "Review_Text", without accents or a "(1-5)"."""
    name = re.sub(r"\(.*?\)|\[.*?\]", " ", name[:LONGEST_NAME])
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    plain = re.sub(r"(?<=[a-z]{2})(?=(?:review|rating|score)s?\b)", " ", plain.lower())
    return tuple(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", plain)))
