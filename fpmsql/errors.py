"""The error that names a user's mistake."""


class MiningError(Exception):
    """Its message is one line that says what is wrong and what would work."""
