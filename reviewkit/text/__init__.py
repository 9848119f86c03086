"""From raw text to tokens, terms and counts."""
