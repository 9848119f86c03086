import pandas as pd
import pytest

from reviewkit.data.table import ends_of


@pytest.mark.parametrize(
    ("seen", "ends"),
    [
        ([5], (1, 5)),
        ([1, 2], (1, 5)),
        ([0.5, 4], (0.5, 5)),
        ([8, 9, 10], (1, 10)),
        ([6, 7], (1, 10)),
        ([0, 9], (0, 10)),
        ([1, 4, 7], (1, 7)),
        ([0, 1], (0, 1)),
        ([-1, 1], (-1, 1)),
        ([60, 90], (0, 100)),
    ],
)
def test_the_scale_is_the_smallest_usual_one_that_holds_the_ratings(seen, ends):
    assert ends_of(pd.Series(seen)) == ends


def test_a_stated_scale_stands():
    assert ends_of(pd.Series([1, 2]), (1, 3)) == (1, 3)
