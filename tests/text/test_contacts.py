import pytest

from reviewkit.text.privacy import masked


@pytest.mark.parametrize(
    "private",
    [
        *(
            "jo.doe+x@mail.example.co.uk",
            "jo [at] example [dot] com",
            "@jo_doe",
            "www.example.com/jo",
        ),
        *("555-0123", "(415) 555-0123", "+44 20 7946 0958", "06.12.34.56.78", "4155550123"),
        *("112-4839201-5567310", "1Z999AA10123456784", "ORD-2024-88231", "4111 1111 1111 1111"),
    ],
)
def test_a_contact_detail_is_hidden(private):
    assert masked(f"Try {private}, please.") == "Try [hidden], please."


@pytest.mark.parametrize("label", ["order #", "Order no. ", "my booking reference is ", "#"])
def test_a_short_number_is_hidden_where_it_is_called_a_reference(label):
    assert masked(f"{label}A4821 is late") == f"{label}[hidden] is late"


@pytest.mark.parametrize(
    "text",
    [
        "I am 5'4, 34-26-36, and ordered 2 @ $1,299.99 on 12/03/2024 (or 2024-03-12).",
        "The iPhone 4S, 16GB, lasted 2012-2015. It was #1, and the order took 3 weeks: 2/5.",
    ],
)
def test_sizes_prices_and_dates_stay(text):
    assert masked(text) == text
