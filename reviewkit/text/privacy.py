"""Keep people's details off a page, and out of a model file.

Contact details are hidden in a review that a page quotes, though people's names are not found. A
word that only one or two reviews hold may be a name, so only those that several share are kept.
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain

ANY_SIGN = re.compile(r"(?i)[\d@]|[\[(]at|www\.|://")  # Most reviews need no closer look.
EMAIL = r"[\w.+%'-]{1,64} ?(?:@|[\[(]at[\])]) ?[\w-]+(?:(?:\.| ?[\[(]dot[\])] ?)[\w-]+)+"
LINK = r"\b(?:https?://|www\.)\S*[\w/]"  # It may lead to the writer's profile or order.
HANDLE = r"(?<!\w)@[^\W\d]\w+"
ADDRESS = re.compile(f"{EMAIL}|{LINK}|{HANDLE}", re.IGNORECASE)
# Such as "order no. 48213", where the words tell that even a short number is a reference.
LABELLED = re.compile(
    r"(?i)(\b(?:order|booking|ticket|invoice|account|case|claim|ref|reference|tracking|confirmation)"
    r"(?: ?(?:number|no\b\.?|nr\b\.?|id|code|is|was))*[ :#]*|#)(?=[\w-]*\d)[\w-]{4,}\b"
)
CODE = re.compile(r"\b[^\W_]+(?:-[^\W_]+)*")
SPACED_NUMBER = re.compile(r"(?<![\w.,$£€-])\+?\(?\d+(?:(?:\)? ?[ ./–-] ?\(?|\))\d+)+")
YEAR = r"(?:19|20)\d\d"
DATES = re.compile(rf"(?:\d\d?[./-]){{2}}{YEAR}|{YEAR}(?:[./-]\d\d?){{2}}|{YEAR} ?[–-] ?{YEAR}")
FEWEST_DIGITS = 7  # As in a local phone number. Prices, and sizes such as 34-26-36, have fewer.


FEWEST_SHARING = 3  # Reviews. Two may be by one person.


def masked(text: str) -> str:
    """With "[hidden]" for each e-mail address, link, handle, phone number and order number."""
    if not ANY_SIGN.search(text):
        return text
    text = LABELLED.sub(r"\1[hidden]", ADDRESS.sub("[hidden]", text))
    return CODE.sub(hidden, SPACED_NUMBER.sub(hidden, text))


def hidden(number: re.Match[str]) -> str:
    is_long = sum(map(str.isdigit, number[0])) >= FEWEST_DIGITS
    return "[hidden]" if is_long and not DATES.fullmatch(number[0]) else number[0]


def shared_terms(documents: Iterable[list[str]]) -> set[str]:
    counts = Counter(chain.from_iterable(map(set, documents)))
    return {term for term, count in counts.items() if count >= FEWEST_SHARING}
