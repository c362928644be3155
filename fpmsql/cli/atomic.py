"""Files that appear whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ..errors import MiningError
from ..temporary import temporary_folder


@contextmanager
def whole_file(path: str) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of `path` if all goes well."""
    if Path(path).exists() and not Path(path).is_file():  # a device or a pipe cannot be replaced
        yield Path(path)
        return
    target = Path(path).resolve()
    with ExitStack() as stack:
        try:
            draft = stack.enter_context(temporary_folder(target.parent)) / "draft"
        except OSError as error:
            raise MiningError(f"cannot write {path}: {error.strerror}") from None
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


def refuse_overwriting(source: str, output: str | None) -> None:
    if (
        output
        and Path(output).is_file()
        and Path(source).exists()
        and Path(output).samefile(source)
    ):
        raise MiningError(f"--output would overwrite {source}, which is the input")
