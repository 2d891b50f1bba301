"""Bytes as people save them (gzip, UTF-16, Latin-1, a BOM), as blocks of whole lines."""

import codecs
import re
import shlex
import zlib
from collections.abc import Iterator
from itertools import chain, dropwhile
from pathlib import Path
from typing import IO

from servemedic.model.errors import ServemedicError

BLOCK_BYTES = 4 * 2**20
LARGEST_SMALL_FILE_BYTES = 8 * 2**20
_SAMPLE_BYTES = 8192
_SMALL_BYTES = 2**16
_GZIP = b"\x1f\x8b"
_GZIP_WBITS = zlib.MAX_WBITS | 16
_TEXT_BYTES = bytes([7, 8, 9, 10, 12, 13, 27, *range(32, 256)])
# One or two may be the subject of a pasted error, and end no line.
_FEWEST_BARE_RETURNS = 3
_MOST_CONTROL_SHARE = 0.05
# A log that is emptied while its server writes to it gets zeros in place of what was there.
_HOLE = re.compile(rb"\0\0{15,}")
_ARCHIVES = (b"PK\x03\x04", b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")
_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def _as_latin_1(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("servemedic-latin-1", _as_latin_1)


def decode(data: bytes) -> str:
    """UTF-8, with any other byte read as Windows' Latin-1."""
    return data.decode("utf-8", "servemedic-latin-1")


def read_small_file(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = bytearray()
            for block in TextBlocks(file, str(path)):
                data += block
                if len(data) > LARGEST_SMALL_FILE_BYTES:
                    raise ServemedicError(
                        f"{path} is over {LARGEST_SMALL_FILE_BYTES >> 20} MiB; is it the right file?"
                    )
            return decode(bytes(data))
    except OSError as error:
        raise ServemedicError(f"cannot read {path}: {error.strerror or error}") from None


class TextBlocks:
    """Iterates over a stream's text as UTF-8 or Latin-1. `damage` says why it ended early, if it did."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self.damage: str | None = None
        self._stream = stream
        self._name = name

    def __iter__(self) -> Iterator[bytes]:
        rest = b""
        for data in self._transcoded():
            cut = data.rfind(b"\n") + 1
            if cut or len(rest) >= BLOCK_BYTES:
                yield b"".join((rest, memoryview(data)[:cut]))
                rest = b""
            rest += data[cut:]
        if rest:
            yield rest

    def _transcoded(self) -> Iterator[bytes]:
        chunks = self._uncompressed()
        first = next(chunks, b"")
        packed = first[257:262] == b"ustar" or first.startswith(b"PK\x03\x04")
        if not packed and _HOLE.search(first, 0, _SAMPLE_BYTES):
            filled = dropwhile(lambda chunk: not chunk.strip(b"\0"), chain([first], chunks))
            first = _HOLE.sub(b"", next(filled, b"")) or first
        encoding = _wide_encoding(first[:_SAMPLE_BYTES])
        decoder = codecs.getincrementaldecoder(encoding)("replace") if encoding else None
        text = decoder.decode(first).encode() if decoder else first
        if _is_binary(text[:_SAMPLE_BYTES]):
            hint = (
                f"; for a model, run: servemedic check artifact {shlex.quote(self._name)}" if packed else ""
            )
            raise ServemedicError(f"{self._name} is binary, not a log, an error message or JSON{hint}")
        if b"\n" not in text and len(first) < BLOCK_BYTES and text.count(b"\r") >= _FEWEST_BARE_RETURNS:
            text = text.replace(b"\r", b"\n")
        yield text.removeprefix(codecs.BOM_UTF8)
        for chunk in chunks:
            yield decoder.decode(chunk).encode() if decoder else chunk

    def _uncompressed(self) -> Iterator[bytes]:
        # Room for a whole block takes longer to get than a small file takes to read.
        first = self._stream.read(_SMALL_BYTES)
        first += self._stream.read(BLOCK_BYTES - _SMALL_BYTES) if len(first) == _SMALL_BYTES else b""
        # A terminal ends its input once; a second read would wait for more.
        rest = iter(lambda: self._stream.read(BLOCK_BYTES), b"") if len(first) == BLOCK_BYTES else iter(())
        chunks = chain([first], rest)
        return self._inflated(chunks) if first.startswith(_GZIP) else chunks

    def _inflated(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """Unlike `gzip.open`, this keeps what comes before a damaged end."""
        member = zlib.decompressobj(wbits=_GZIP_WBITS)
        try:
            for chunk in chunks:
                while chunk.strip(b"\0") if member.eof else chunk:
                    member = zlib.decompressobj(wbits=_GZIP_WBITS) if member.eof else member
                    yield member.decompress(chunk, BLOCK_BYTES)
                    chunk = member.unused_data if member.eof else member.unconsumed_tail
            yield member.flush()
        except zlib.error:
            self.damage = "its gzip data is corrupt"
        else:
            self.damage = None if member.eof else "its gzip data is cut short"


def _wide_encoding(sample: bytes) -> str | None:
    for mark, encoding in _BOMS:
        if sample.startswith(mark):
            return encoding
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > 0.4 * len(sample) and min(even, odd) < 0.05 * len(sample):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _is_binary(sample: bytes) -> bool:
    control = len(sample.translate(None, _TEXT_BYTES))
    return (
        sample.startswith(_ARCHIVES)
        or sample[257:262] == b"ustar"
        or control > _MOST_CONTROL_SHARE * len(sample)
    )
