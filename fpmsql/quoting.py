"""The two ways in which users' text enters SQL."""


def identifier(name: str) -> str:
    """A table or column name that stays a name, whatever characters it holds."""
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
