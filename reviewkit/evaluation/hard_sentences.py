"""Sentences that counting words gets wrong, written for this project and never trained on."""

import pandas as pd

# Each kind has as many praising sentences as complaining ones, so a constant gets half right.
HARD_SENTENCES = pd.DataFrame(
    [
        ("plain", True, "Excellent. I love it."),
        ("plain", False, "Terrible. I hate it."),
        ("negation", True, "Not bad at all."),
        ("negation", True, "It never disappoints, and I have no complaints."),
        ("negation", False, "It is not good."),
        ("negation", False, "I don't love it and wouldn't recommend it."),
        ("contrast", True, "I expected to hate it, but it is wonderful."),
        ("contrast", True, "The other reviews are awful, yet I loved it."),
        ("contrast", False, "I expected it to be wonderful, but I hate it."),
        ("contrast", False, "The other reviews are great, yet it let me down."),
        ("sarcasm", True, "Thanks a lot: now everything else looks terrible."),
        ("sarcasm", True, "My only problem is that I cannot stop talking about it."),
        ("sarcasm", False, "Perfect, if you enjoy throwing your money away."),
        ("sarcasm", False, "The best part was when I got rid of it."),
    ],
    columns=["kind", "praise", "text"],
)
