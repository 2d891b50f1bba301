"""Loads the bundled signatures and the user's own."""

from collections.abc import Iterable
from dataclasses import asdict
from functools import cache
from pathlib import Path

from servemedic.catalog.causes import causes
from servemedic.catalog.matcher import Matcher
from servemedic.catalog.signature import Signature, parse_signature
from servemedic.catalog.store import DATA, cached, parse_yaml
from servemedic.model.errors import ServemedicError


def parse_signatures(text: str, name: str) -> list[Signature]:
    import yaml

    try:
        entries = parse_yaml(text)
    except (yaml.YAMLError, ValueError) as error:
        raise ServemedicError(f"{name} is not YAML: {' '.join(str(error).split())}") from None
    if not isinstance(entries, list):
        raise ServemedicError(f"{name} must hold a list of signatures, each starting with `- id:`")
    signatures = []
    for position, entry in enumerate(entries, start=1):
        try:
            signatures.append(parse_signature(entry, causes()))
        except ValueError as error:
            label = entry.get("id", position) if isinstance(entry, dict) else position
            raise ServemedicError(f"{name}, signature {label}: {error}") from None
    return signatures


def bundled_files() -> list[Path]:
    return sorted([*DATA.glob("signatures/*.yaml"), *DATA.glob("harmless/*.yaml")])


@cache
def bundled_signatures() -> tuple[Signature, ...]:
    files = bundled_files()

    def build() -> list[dict[str, object]]:
        parsed = (parse_signatures(path.read_text(encoding="utf-8"), path.name) for path in files)
        return [asdict(signature) for signatures in parsed for signature in signatures]

    inputs = [*files, DATA / "signature.py", DATA / "keywords.py"]
    return tuple(map(_restored, cached("signatures", inputs, build)))


def _restored(values: dict[str, object]) -> Signature:
    """As unpickling does it. A frozen class's constructor takes seven times as long, at every start."""
    signature = object.__new__(Signature)
    vars(signature).update(values)
    return signature


def load_matcher(own: Iterable[Signature] = ()) -> Matcher:
    """The bundled catalogue plus the user's signatures, which win on a line and replace an equal id."""
    own = tuple(own)
    replaced = {signature.id for signature in own}
    bundled = [signature for signature in bundled_signatures() if signature.id not in replaced]
    return Matcher([*own, *bundled], preferred=frozenset(replaced))


@cache
def bundled_matcher() -> Matcher:
    return load_matcher()
