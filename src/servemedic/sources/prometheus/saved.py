"""Saved replies, saved scrapes and /metrics pages. They are read together, as they may be of one fleet."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from servemedic.model.errors import ServemedicError
from servemedic.model.snapshot import Gap, Snapshot
from servemedic.model.units import plural
from servemedic.sources.document import Document
from servemedic.sources.http import Address
from servemedic.sources.prometheus.replies import is_reply, read_reply
from servemedic.sources.prometheus.scrapes import MetricsPage, looks_like_scrape, parse_page, tracks_of_files
from servemedic.sources.prometheus.tracks import Track
from servemedic.sources.request import Request
from servemedic.sources.rivals import disagree

KNOWN_PROGRAMS = (
    "vLLM, SGLang, TGI, Triton, TorchServe, llama.cpp, KServe, Ray Serve, BentoML, Baseten or dcgm-exporter"
)
# Holds a `MetricsPage` or an `Address`, which no file's JSON can.
_HELD = "prometheus"


def recognises(data: dict[str, Any]) -> bool:
    return isinstance(data.get(_HELD), MetricsPage | Address) or is_reply(data)


def scrape_document(text: str, name: str) -> tuple[Document, str] | None:
    """The scrapes in a text, and its other lines."""
    if not looks_like_scrape(text):
        return None
    page = parse_page(text)
    if page.cut_at and not page.scrapes:
        raise ServemedicError(
            f"{name} is a truncated scrape: it breaks off at line {page.cut_at}; save it again"
        )
    return Document(name, {_HELD: page}), "\n".join(page.other_lines)


def page_document(address: Address) -> Document:
    return Document(address.url, {_HELD: address})


def from_documents(documents: Sequence[Document], request: Request) -> Snapshot:
    from servemedic.sources.prometheus.building import build
    from servemedic.sources.prometheus.sampling import sample_pages

    held = [(document.source, document.data.get(_HELD)) for document in documents]
    pages = [(source, page) for source, page in held if isinstance(page, MetricsPage)]
    parts = [
        *(_reply(document, alone=len(documents) == 1) for document in documents if is_reply(document.data)),
        tracks_of_files(pages, request),
        sample_pages(
            [address for _, address in held if isinstance(address, Address)], request, len(held) == 1
        ),
    ]
    gaps = [gap for _, missed in parts for gap in missed] + [gap for one in pages for gap in _damage(*one)]
    tracks = [track for own, _ in parts for track in own]
    gaps += _disputed(tracks)
    snapshot = build(tracks)
    if not snapshot.has_numbers:
        reason = f": {gaps[0].why}. {gaps[0].how}" if gaps else ""
        raise ServemedicError(f"{documents[0].source} has no metrics of {KNOWN_PROGRAMS}{reason}")
    return replace(snapshot, gaps=(*gaps, *snapshot.gaps))


def _reply(document: Document, alone: bool) -> tuple[list[Track], list[Gap]]:
    try:
        return read_reply(document)
    except ServemedicError as error:
        if alone:
            raise
        return [], [Gap(what=document.source, why=str(error), how="Save it again", unread=True)]


def _disputed(tracks: Sequence[Track]) -> list[Gap]:
    """Two Prometheus servers may each scrape a `localhost:8000`."""
    seen: dict[object, Track] = {}
    for track in tracks:
        first = seen.setdefault((track.name, frozenset(track.labels.items())), track)
        if first is not track and disagree(first.points, track.points):
            why = f"{first.source} has other values for the same labels and times, and only those were read"
            return [Gap(what=f"Part of {track.source}", why=why, how="Diagnose each by itself", unread=True)]
    return []


def _damage(source: str, page: MetricsPage) -> list[Gap]:
    gaps = []
    if page.cut_at:
        why = f"it breaks off at line {page.cut_at}"
        gaps.append(Gap(what=f"The last scrape of {source}", why=why, how="Save it again"))
    if lines := page.damaged_lines:
        why = f"line {lines[0]} is not a whole sample"
        gaps.append(Gap(what=f"{plural(len(lines), 'line')} of {source}", why=why, how="Save it again"))
    return gaps
