"""What the server was allowed to read when it was started."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import unquote

from servemedic.model.errors import ServemedicError
from servemedic.sources.formats import all_readers
from servemedic.sources.reading import Source, is_live

HUB = "hf://"


@dataclass(frozen=True)
class Reach:
    # Resolved. A relative path is taken from the first.
    folders: tuple[Path, ...]
    # Live sources, or their beginnings.
    allowed: tuple[str, ...]

    @classmethod
    def of(cls, folders: Sequence[Path], allowed: Sequence[str]) -> Self:
        for folder in folders:
            if not folder.is_dir():
                raise ServemedicError(f"no such folder: {folder}")
        for start in allowed:
            _check_start(start)
        here = Path.cwd().resolve()
        # Some clients start their servers in the root or the home folder, which nobody means to open up.
        usual = () if Path.home().resolve().is_relative_to(here) else (here,)
        return cls(tuple(folder.resolve() for folder in folders) or usual, tuple(allowed))

    def source(self, text: str) -> Source:
        if not is_live(text):
            return self.path(text)
        if not any(_is_under(text, start) for start in self.allowed):
            raise ServemedicError(
                f"that live source was not allowed when the server started (allowed: {self.live_in_words}). "
                "Ask the user to add --allow, or to save its output to a file"
            )
        return text

    def path(self, text: str) -> Path:
        """Relative to the working folder where it can be, so that reports name it briefly."""
        path = os.path.expanduser(text)
        self.check(path)
        resolved = Path(path).resolve()
        return resolved.relative_to(Path.cwd()) if resolved.is_relative_to(Path.cwd()) else resolved

    def check(self, path: str | os.PathLike[str]) -> None:
        """Links count where they lead."""
        try:
            resolved = Path(path).resolve()
        except (OSError, RuntimeError, ValueError):
            raise ServemedicError(f"{os.fspath(path)!r} is not a usable path") from None
        if not any(map(resolved.is_relative_to, self.folders)):
            raise ServemedicError(
                f"{path} is outside the folders that the server was started with ({self.folders_in_words})"
            )
        # A pipe would never end.
        if os.path.exists(resolved) and not (resolved.is_file() or resolved.is_dir()):
            raise ServemedicError(f"{path} is not a file or a folder")

    @property
    def folders_in_words(self) -> str:
        return ", ".join(map(str, self.folders)) or "none"

    @property
    def live_in_words(self) -> str:
        return ", ".join(self.allowed) or "none"


def _check_start(start: str) -> None:
    scheme, found, rest = start.partition("://")
    if not found or (scheme not in (*all_readers().live(), "http", "https") and start != HUB):
        raise ServemedicError(f"--allow takes a live source or its start, such as sagemaker://, or {HUB}")
    if "http" in scheme and (not rest.strip("/") or "@" in rest):
        raise ServemedicError(f"--allow {scheme}:// needs a host, and no login: pass that with --header")


def _is_under(text: str, start: str) -> bool:
    """A longer host, port or name is another one, and `@` or `..` could lead anywhere."""
    start = start if start.endswith("://") else start.rstrip("/")
    rest = text.removeprefix(start)
    # After a name, `?` is a wildcard and starts no query.
    is_query = rest.startswith("?") and "http" in start.partition("://")[0]
    is_part = start.endswith("://") or rest[:1] in ("", "/") or is_query
    return text.startswith(start) and is_part and "@" not in rest and ".." not in unquote(rest)
