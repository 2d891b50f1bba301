"""NVIDIA's own tools: `nvidia-smi`, `dcgmi` and the driver's library."""

from collections.abc import Iterable

from servemedic.model.snapshot import Snapshot
from servemedic.sources.gpus.printouts import (
    first_lines,
    read_dcgmi,
    read_details,
    read_dmon,
    read_query,
    read_xml,
)
from servemedic.sources.gpus.samples import snapshot_of, with_dates
from servemedic.sources.request import Request

__all__ = ["read_output", "with_dates"]


def read_output(head: str, blocks: Iterable[str], name: str, request: Request) -> Snapshot | None:
    for read in (read_xml, read_details, read_dmon, read_dcgmi, read_query):
        if capture := read(first_lines(head), blocks, name):
            return snapshot_of(capture, name, request)
    return None
