"""Reads any mix of sources into one snapshot. One that cannot be read is a gap, unless all are.

The platforms' readers are imported where they are used, so that a pasted error is answered without them.
"""

import io
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from servemedic.model.errors import ServemedicError
from servemedic.model.snapshot import Gap, Snapshot, merge
from servemedic.sources.content import read_content
from servemedic.sources.document import Content, Document
from servemedic.sources.redaction import redact
from servemedic.sources.request import Request, no_progress

_URL = re.compile(r"(?P<scheme>[A-Za-z][\w+-]+)://(?P<rest>.*)", re.DOTALL)
# /metrics pages are sampled later, all at once.
_PAGE_SCHEMES = ("http", "https")
# Fewer files are read before another process has warmed up. Larger ones would multiply the memory.
_FILES_A_PROCESS = 50
_LARGEST_SHARED_BYTES = 2**20


@dataclass(frozen=True)
class Pasted:
    text: str
    name: str = "text"


Source = str | os.PathLike[str] | BaseException | Pasted | Snapshot


class _Part(NamedTuple):
    name: str
    read: Callable[[Request], Content]
    path: str | os.PathLike[str] | None = None


def read_sources(sources: Sequence[Source], request: Request) -> Snapshot:
    if not sources:
        raise ServemedicError(
            "name a source: a file, a folder, - for standard input, or sagemaker://ENDPOINT"
        )
    snapshots: list[Snapshot] = []
    documents: list[Document] = []
    failures: list[tuple[str, str]] = []

    def attempt(part: _Part, known: Content | None = None) -> None:
        name = part.name
        try:
            content = known or part.read(request)
        except ServemedicError as error:
            failures.append((name, redact(str(error))))
        except OSError as error:
            failures.append((name, f"cannot read {name}: {error.strerror or error}"))
        except MemoryError:
            failures.append((name, f"cannot read {name}: out of memory; give a smaller part of it"))
        else:
            snapshots.extend(
                one if one.sources else replace(one, sources=(name,)) for one in content.snapshots
            )
            documents.extend(content.documents)

    parts = [part for source in _without_repeats(sources) for part in _parts(source, request)]
    read_ahead = _read_side_by_side(parts, request)
    for place, part in enumerate(parts):
        attempt(part, read_ahead.get(place))
    for part in _document_parts(documents) if documents else ():
        attempt(part)
    if not snapshots:
        failures = failures or [("", f"{sources[0]} holds nothing that servemedic reads")]
        others = f" (and {len(failures) - 1} more could not be read)" if len(failures) > 1 else ""
        raise ServemedicError(failures[0][1] + others)
    how = "Fix or leave out that source"
    gaps = tuple(Gap(what=name, why=why, how=how, unread=True) for name, why in failures)
    merged = merge([*snapshots, Snapshot(gaps=gaps)])
    merged = replace(merged, sources=tuple(dict.fromkeys(merged.sources)))
    has_more_than_logs = documents or merged.metrics or merged.deployments or request.against
    return _with_timeline(merged, documents, request) if has_more_than_logs else merged


def is_live(source: Source) -> bool:
    return isinstance(source, str) and bool(_URL.fullmatch(source))


def _read_side_by_side(parts: Sequence[_Part], request: Request) -> dict[int, Content]:
    """Small files, by their places. The other processes take only logs, so as to load no other reader."""
    if (processes := min(request.processes, len(parts) // _FILES_A_PROCESS)) < 2:
        return {}
    from servemedic.sources.forking import shared_out

    for_logs = replace(request, only_logs=True, progress=no_progress)

    def read(part: _Part, request: Request) -> Content | None:
        # A failure is reported when the file is read again, in its turn.
        with suppress(ServemedicError, OSError, MemoryError):
            if (
                part.path
                and os.path.isfile(part.path)
                and os.path.getsize(part.path) <= _LARGEST_SHARED_BYTES
            ):
                return part.read(request)
        return None

    def read_and_prepare(part: _Part) -> Content | None:
        if (content := read(part, request)) and content.snapshots and request.prepare:
            request.prepare(content.snapshots[0])
        return content

    def read_log(part: _Part) -> Content | None:
        content = read(part, for_logs)
        return content if content and any(one.logs for one in content.snapshots) else None

    return shared_out(parts, read_and_prepare, read_log, processes)


def _with_timeline(snapshot: Snapshot, documents: Sequence[Document], request: Request) -> Snapshot:
    """Add what only the sources together can tell: whose series are, their times, and past deployments."""
    from servemedic.sources.formats import all_readers
    from servemedic.sources.gpus import with_dates
    from servemedic.sources.rivals import told_apart

    def read_against(path: str) -> Snapshot:
        return read_sources([Path(path)], replace(request, against=None))

    snapshot = with_dates(told_apart(snapshot, documents))
    for complete in all_readers().completions:
        snapshot = complete(snapshot, request, documents, read_against)
    return snapshot


def _without_repeats(sources: Sequence[Source]) -> list[Source]:
    return [source for position, source in enumerate(sources) if source not in sources[:position]]


def _parts(source: Source, request: Request) -> Iterator[_Part]:
    if isinstance(source, Snapshot):
        yield _Part("snapshot", lambda _: Content([source]))
    elif isinstance(source, BaseException):
        yield _Part(
            "exception", partial(_read_pasted, "".join(traceback.format_exception(source)), "exception")
        )
    elif isinstance(source, Pasted):
        yield _Part(source.name, partial(_read_pasted, source.text, source.name))
    elif source == "-":
        yield _Part("stdin", _read_stdin)
    elif isinstance(source, str) and (url := _URL.fullmatch(source)):
        from servemedic.sources.http import Address

        scheme, rest = url["scheme"].lower(), url["rest"]
        name = Address.parse(scheme, rest).url if "http" in scheme else source
        yield _Part(redact(name), partial(_read_live, scheme, rest))
    elif os.path.isdir(source):
        yield from _folder_parts(Path(source), request)
    else:
        yield _Part(_name_of(source, request), partial(_read_file, source), source)


def _folder_parts(folder: Path, request: Request) -> list[_Part]:
    from servemedic.sources.declared import projects

    files = projects.files_in(folder)
    read = _read_found
    if request.only_settings or projects.holds_code(files):
        files, read = projects.worth_reading(files, request.only_settings), _read_in_project

    def refuse(request: Request) -> Content:
        raise ServemedicError(f"{_name_of(folder, request)} is a folder with no readable files in it")

    return [_Part(_name_of(path, request), partial(read, path), path) for path in files] or [
        _Part(_name_of(folder, request), refuse)
    ]


def _read_found(path: Path, request: Request) -> Content:
    content = _read_file(path, request)
    return Content(content.snapshots, [replace(one, named=False) for one in content.documents])


def _read_in_project(path: Path, request: Request) -> Content:
    """A repository holds many files that are no evidence, and are not missed."""
    from servemedic.sources.declared import projects

    try:
        content = _read_found(path, request)
    except ServemedicError:
        if projects.must_be_read(path, request.only_settings):
            raise
        return Content()
    return projects.evidence_in(content, path, request.only_settings)


def _document_parts(documents: Sequence[Document]) -> Iterator[_Part]:
    from servemedic.sources.formats import all_readers, reader_of

    def read(own: Sequence[Document], names: tuple[str, ...], request: Request) -> Content:
        reader = reader_of(own[0].data)
        assert reader
        return Content([replace(reader.read(own, request), sources=names)])

    for reader in all_readers().documents:
        if own := [document for document in documents if reader_of(document.data) is reader]:
            names = tuple(dict.fromkeys(document.source for document in own))
            yield _Part(", ".join(names), partial(read, own, names))


def _read_file(path: str | os.PathLike[str], request: Request) -> Content:
    request.check_path(path)
    name = _name_of(path, request)
    if not os.path.exists(path):
        looks_pasted = len(name.split()) > 3
        hint = "; to diagnose a message, pipe it to `-` (in Python, pass text=)" if looks_pasted else ""
        raise ServemedicError(f"no such file or folder: {' '.join(name.split())[:200]}{hint}")
    where = Path(path) if os.path.isfile(path) else None
    with open(path, "rb") as file:
        content = read_content(file, name, request, os.fstat(file.fileno()).st_size if where else None)
    return Content(content.snapshots, [replace(one, path=where) for one in content.documents])


def _read_stdin(request: Request) -> Content:
    if sys.stdin is None:
        raise ServemedicError("standard input is closed")
    if not hasattr(sys.stdin, "buffer"):
        return _read_pasted(sys.stdin.read(), "stdin", request)
    return read_content(sys.stdin.buffer, "stdin", request)


def _read_pasted(text: str, name: str, request: Request) -> Content:
    return read_content(io.BytesIO(text.encode("utf-8", "replace")), name, request)


def _read_live(scheme: str, rest: str, request: Request) -> Content:
    from servemedic.sources.formats import all_readers
    from servemedic.sources.http import Address
    from servemedic.sources.prometheus import page_document

    if scheme in _PAGE_SCHEMES:
        return Content(documents=[page_document(Address.parse(scheme, rest))])
    live = all_readers().live()
    if scheme not in live:
        known = ", ".join(f"{name}://" for name in (*live, *_PAGE_SCHEMES))
        raise ServemedicError(f"{scheme}:// is not a kind of source; the live ones are {known}")
    return Content([live[scheme](rest, request)])


def _name_of(path: str | os.PathLike[str], request: Request) -> str:
    name = os.path.relpath(path, request.base_folder) if request.base_folder else os.fspath(path)
    return redact(name.encode("utf-8", "replace").decode())
