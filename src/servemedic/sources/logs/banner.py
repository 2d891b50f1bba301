"""What a server says about itself as it starts."""

import re
from collections.abc import Iterable

from servemedic.catalog.server import Place, fact_key, outermost, servers
from servemedic.sources.logs.patterns import LinePatterns
from servemedic.sources.redaction import redact

_OF_THE_HOST = {
    "cpus": r"(?:Number of CPUs:|n_threads_batch = \d+\) /) (\d+)",
    "gpus": r"(?:Number of GPUs:|ggml_cuda_init: found) (\d+)",
    "addresses": r"(?:Running on|running on|Listening at:|Inference address:) https?://([\w.:\[\]-]+:\d{2,5})\b",
    "proxy": r"(nginx)",
}
_MOST_ADDRESSES = 10


def note_settings(message: str, settings: dict[str, str]) -> bool:
    """True if the line gave any."""
    noted = False
    for (name, place), pattern in _BANNERS.near(message):
        if found := re.search(pattern, message):
            earlier = settings.get(name, "").split()[:_MOST_ADDRESSES] if name == "addresses" else ()
            value = redact(place.to_neutral(found[1]))
            settings[fact_key(name)], noted = " ".join(sorted({*earlier, value})), True
    return noted


def server_of(lines: Iterable[str]) -> str | None:
    """From the start of a log."""
    marked = {one.id for line in lines for one, pattern in _MARKS.near(line) if re.search(pattern, line)}
    return next((one.id for one in outermost([one for one in servers().values() if one.id in marked])), None)


def _banners() -> list[tuple[tuple[str, Place], str]]:
    settings = (pair for server in servers().values() for pair in server.settings.items())
    own = {
        place.banner: (name, place) for name, setting in settings for place in setting.places if place.banner
    }
    own |= {pattern: (name, Place()) for name, pattern in _OF_THE_HOST.items()}
    return [(meaning, pattern) for pattern, meaning in own.items()]


_BANNERS = LinePatterns(_banners)


_MARKS = LinePatterns(
    lambda: [(one, one.recognise["log"]) for one in servers().values() if "log" in one.recognise],
    skimmed=False,
)
