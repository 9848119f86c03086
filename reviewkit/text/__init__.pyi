# What the notebooks import. Each is loaded on first use.
from .bag_of_words import BagOfWords
from .cleaning import FULL, LIGHT, Cleaner, americanize, is_word, stop_words
from .lexicon import happiness, polar_counts
from .privacy import FEWEST_SHARING, shared_terms
from .token_ids import TokenIds
from .tree_features import HAPPINESS, LENGTH, TreeFeatures, question
from .word_vectors import WordVectors, similarities
