"""The one exception and the one warning that users are meant to see."""


class DataError(ValueError):
    """Something the user can put right. The message names the cause and the remedy."""


class DataWarning(UserWarning):
    """A column was left out, or a guess could be wrong. The message says how to decide otherwise."""
