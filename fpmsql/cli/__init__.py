"""The `fpmsql` command.

`app`, `commands`, `options` and `messages` declare it, and import nothing heavy, so that help and
completion answer at once. A command imports the modules that do its work when it runs.
"""

from .app import main, run

__all__ = ["main", "run"]
