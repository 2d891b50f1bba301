"""Every kind of source, in one place: those of no platform, and each platform's own."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from servemedic.model.snapshot import Snapshot
from servemedic.sources import benchmarks, checkpoints, facts, gpus, notebooks, prometheus, properties
from servemedic.sources.alerts import alertmanager
from servemedic.sources.declared.recognising import LAUNCH
from servemedic.sources.document import Content, Document
from servemedic.sources.request import Request
from servemedic.workload.registry import platforms


@dataclass(frozen=True)
class DocumentReader:
    """Reads JSON or YAML. It gets all of its documents at once, as they refer to each other."""

    recognises: Callable[[dict[str, Any]], bool]
    read: Callable[[Sequence[Document], Request], Snapshot]


# Takes a file's text and name; returns None when the text is not of its kind. `Content` holds documents that
# are to be read with those of the other files.
TextReader = Callable[[str, str, Request], Snapshot | Content | None]
# Takes a file's start, all its blocks of whole lines, and its name. It judges by the start alone, and leaves
# the blocks unread when they are not of its kind.
TableReader = Callable[[str, Iterable[str], str, Request], Snapshot | None]
# Takes what follows `scheme://`.
LiveReader = Callable[[str, Request], Snapshot]


# Also takes every document, and a function that reads the `--against` file.
Completion = Callable[[Snapshot, Request, Sequence[Document], Callable[[str], Snapshot]], Snapshot]


@dataclass(frozen=True, kw_only=True)
class Readers:
    """One platform's."""

    documents: tuple[DocumentReader, ...] = ()
    # These take keys in any spelling and nesting, so they come after every platform's exact ones.
    loose_documents: tuple[DocumentReader, ...] = ()
    tables: tuple[TableReader, ...] = ()
    texts: tuple[TextReader, ...] = ()
    # By scheme. It is a function, so that reading a file loads none of them.
    live: Callable[[], dict[str, LiveReader]] = dict
    # Each adds what only the sources together can tell.
    completions: tuple[Completion, ...] = ()


@cache
def all_readers() -> Readers:
    """In the order in which they are tried."""
    own = [readers for platform in platforms() if (readers := platform.readers())]
    return Readers(
        documents=(
            *(
                DocumentReader(one.recognises, one.from_documents)
                for one in (prometheus, alertmanager, benchmarks, notebooks)
            ),
            DocumentReader(lambda data: LAUNCH in data, _read_launches),
            *(reader for one in own for reader in one.documents),
            *(reader for one in own for reader in one.loose_documents),
            DocumentReader(checkpoints.recognises, checkpoints.from_documents),
            DocumentReader(facts.recognises, facts.from_documents),
        ),
        tables=(gpus.read_output, benchmarks.read_table, *(reader for one in own for reader in one.tables)),
        texts=(
            benchmarks.from_text,
            properties.from_text,
            facts.from_text,
            *(reader for one in own for reader in one.texts),
        ),
        live=partial(_live_readers, own),
        completions=tuple(completion for one in own for completion in one.completions),
    )


def _live_readers(own: Sequence[Readers]) -> dict[str, LiveReader]:
    from servemedic.sources.gpus.nvml import read_live
    from servemedic.sources.prometheus.live import read_server

    return {
        "nvml": read_live,
        **{scheme: reader for one in own for scheme, reader in one.live().items()},
        "prometheus+http": partial(read_server, "http"),
        "prometheus+https": partial(read_server, "https"),
    }


def _read_launches(documents: Sequence[Document], request: Request) -> Snapshot:
    from servemedic.sources.declared.launches import from_documents

    return from_documents(documents, request)


def reader_of(data: object) -> DocumentReader | None:
    if not isinstance(data, dict):
        return None
    return next((reader for reader in all_readers().documents if reader.recognises(data)), None)
