"""The one error that bad or missing data raises."""


class DataError(ValueError):
    """The data cannot be used. The message names the cause and, where there is one, the cure."""
