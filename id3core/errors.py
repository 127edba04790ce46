"""The one exception that users are meant to see."""


class DataError(ValueError):
    """Something the user can put right. The message names the cause and the remedy."""
