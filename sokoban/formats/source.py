"""A file, or standard input, as text. What a pipe sends is passed on without waiting for more."""

from __future__ import annotations

import codecs
from io import IncrementalNewlineDecoder
from itertools import chain

from sokoban.errors import FormatError, InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, TypeVar

    Content = TypeVar("Content")

STDIN = "-"
DEFAULT_ENCODING = "utf-8"
MAX_LINE_LENGTH = 1 << 24

_BLOCK_LENGTH = 1 << 16
_SAMPLE_LENGTH = 1 << 12
_CONTROLS = bytes([*range(1, 9), *range(0x0E, 0x1A), 0x1C, 0x1D, 0x1F])
_UNDECODED = "surrogateescape"


class Source:
    """A context that yields a file's bytes in blocks, and gives an `InputError` the file's name."""

    def __init__(self, file: str) -> None:
        self._file = file

    def __enter__(self) -> Iterator[bytes]:
        is_stdin = self._file == STDIN
        self._binary = open(0 if is_stdin else self._file, "rb", buffering=0, closefd=not is_stdin)
        return iter(lambda: self._binary.read(_BLOCK_LENGTH) or b"", b"")

    def __exit__(self, _kind: object, error: object, _traceback: object) -> None:
        self._binary.close()
        if isinstance(error, InputError) and not error.file:
            error.file = display_name(self._file)


def read_lines(
    file: str, parse: Callable[[Iterator[str]], Content], encoding: str = DEFAULT_ENCODING
) -> Content:
    """Return what `parse` makes of a file's lines."""
    with Source(file) as blocks:
        return parse(lines_of(decoded(blocks, encoding)))


def display_name(file: str) -> str:
    """Return what messages call this file."""
    return "<stdin>" if file == STDIN else file


def is_encoding(name: str) -> bool:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        return False
    return True


def decoded(blocks: Iterator[bytes], encoding: str) -> Iterator[str]:
    """Yield the text in pieces. A byte order mark overrules `encoding`.

    Any line end will do, and undecoded bytes pass through.
    """
    head = next(blocks, b"")
    decoder = IncrementalNewlineDecoder(_decoder(head, encoding), translate=True)
    try:
        for number, block in enumerate(chain([head], blocks, [b""])):
            text = decoder.decode(block, final=not block)
            if not number:
                check_text(text)
            text.encode(errors=_UNDECODED)  # UTF-7 can spell half of a character.
            yield text
    except UnicodeError as error:  # UTF-16 and its like have faults that no escape can carry
        name = error.encoding if isinstance(error, UnicodeDecodeError) else encoding
        raise FormatError(f"not {name} text: it is damaged, or check --encoding") from None


def check_text(start: str) -> None:
    """Refuse a file that starts with more control characters than any text has."""
    sample = start[:_SAMPLE_LENGTH].encode(errors="replace")
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    # Compressed data has one of them in eleven bytes. Text may have a NUL between its levels. An
    # archive may be mostly text, but opens with numbers.
    has_numbers = 0 in sample[:16] and sample[:16].translate(None, _CONTROLS) != sample[:16]
    if has_numbers or controls * 32 + sample.count(0) * 4 > len(sample):
        if sample[1:8:2] == bytes(4) and all(sample[:8:2]):
            raise FormatError("UTF-16 with no byte order mark: use --encoding utf-16le", line=1)
        raise FormatError("the file is not text")


def _decoder(head: bytes, encoding: str) -> Any:
    codec = codecs.lookup(encoding)
    # No mark starts with ASCII, so judge mode need not wait for the import.
    # The library knows no UTF-32, and would take its mark for UTF-16's.
    if head[:1].isascii() or codec.name.startswith("utf-32"):
        return codec.incrementaldecoder(_UNDECODED)
    from webencodings import Encoding, IncrementalDecoder

    return IncrementalDecoder(Encoding(encoding, codec), _UNDECODED)


def lines_of(text: Iterable[str]) -> Iterator[str]:
    """Return the lines without their ends, lazily."""
    return chain.from_iterable(chunk[:-1].split("\n") for chunk in chunks_of(text))


def chunks_of(text: Iterable[str]) -> Iterator[str]:
    """Yield the text in pieces of whole lines, each with its end. An endless line is refused."""
    line, rest = 1, ""
    for piece in text:
        if end := piece.rfind("\n") + 1:
            yield rest + piece[:end]
            line, rest = line + piece.count("\n"), ""
        rest += piece[end:]
        if len(rest) > MAX_LINE_LENGTH:
            raise FormatError(f"longer than {MAX_LINE_LENGTH:,} characters", line=line)
    if rest:
        yield f"{rest}\n"
