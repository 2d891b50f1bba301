"""Arguments and exit codes. Each command imports its work when it runs, so that starting is quick."""

import atexit
import gc
import os
import sys
from typing import TYPE_CHECKING

from servemedic.cli import output
from servemedic.cli.progress import ProgressBar
from servemedic.model.errors import ServemedicError

if TYPE_CHECKING:
    from typer import Typer

_ALLOCATIONS_BETWEEN_COLLECTIONS = 500_000
_INTERRUPTED = 130


def build_app(wanted: str | None = None) -> "Typer":
    from servemedic.cli import app

    return app.build_app(wanted)


def _run(words: list[str]) -> None:
    """Typer and its options take a third of the time that a pasted error needs, so a plain diagnosis
    skips them."""
    formatted = words[-2:-1] in (["-f"], ["--format"]) and words[-1] in tuple(output.Format)
    sources = words[1:-2] if formatted else words[1:]
    piped = ["-"] if sys.stdin and not sys.stdin.isatty() else []
    if words[:1] == ["diagnose"] and sources and all(one in piped or one[:1] != "-" for one in sources):
        from servemedic.features.diagnose import diagnose
        from servemedic.features.options import Options, usable_cores

        with ProgressBar() as progress:
            report = diagnose(sources, Options(progress=progress, processes=usable_cores()))
        output.show(report, output.Format(words[-1]) if formatted else None, None, verbose=False)
        output.exit_for(report, output.FailOn.WARNING)
    build_app(next(iter(words), None))(prog_name="servemedic")


def main() -> None:
    # Most of a short run is imports, whose objects all live on.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    try:
        _run(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except Exception as error:
        if os.environ.get("SERVEMEDIC_DEBUG"):
            raise
        from servemedic.render.phrases import one_line
        from servemedic.sources.redaction import redact

        expected = isinstance(error, ServemedicError)
        message = str(error) if expected else f"a bug: {error!r}; SERVEMEDIC_DEBUG=1 shows where"
        print(f"servemedic: {one_line(redact(message))}", file=sys.stderr)
        sys.exit(output.COULD_NOT_RUN)
    finally:
        # Or Python would look through every object for cycles as it exits.
        atexit.register(gc.freeze)
