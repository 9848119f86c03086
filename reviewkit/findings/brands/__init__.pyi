# What the notebooks import. Each is loaded on first use.
from .cleaning import tidy, tokens, words
from .dictionary import Dictionary
from .headlines import opening_words
from .language import ENGLISH, HINGLISH, is_translated, languages
from .passages import passages
from .pipeline import Pipeline, summary
from .polarity import by_counting
from .sentiment import NAMES, Sentiment
from .topic import Topic, topic_tokens, without_keyword
from .transliteration import romanized
