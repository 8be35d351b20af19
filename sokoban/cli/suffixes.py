"""The format that a file's name promises. No command writes another under that name."""

from __future__ import annotations

import os
from collections.abc import Collection

from sokoban.errors import InputError

# Other programs' tables, arrays, documents, pictures and archives. A suffix that promises
# nothing, such as .txt, .out or .v2, is left free.
_FOREIGN = """
    arrow avro csv db duckdb feather h5 hdf hdf5 mat msgpack npy npz ods orc parquet pb pickle pkl
    pq pt pth rds safetensors sql sqlite sqlite3 tfrecord tfrecords toml tsv xls xlsx yaml yml
    doc docx ipynb md odt pdf ppt pptx ps py rtf tex
    apng avi avif bmp eps ico jpeg jpg mkv mov mp4 png svgz tif tiff webm webp
    7z br bz2 gz lz4 lzma rar tar tgz xz zip zst
"""

# The formats that a suffix may hold. It asks for the first.
_FORMATS_OF: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(_FOREIGN.split(), ()),
    "judge": ("judge",),
    "in": ("judge",),
    "xsb": ("xsb", "sok", "rle"),
    "sok": ("sok", "xsb", "rle"),
    "rle": ("rle",),
    "slc": ("slc",),
    "xml": ("slc", "svg"),
    "json": ("json",),
    "jsonl": ("json",),
    "ndjson": ("json",),
    "svg": ("svg",),
    "gif": ("gif",),
    "html": ("html",),
    "htm": ("html",),
}


def output_format(path: str | None, asked: str | None, formats: Collection[str]) -> str | None:
    """Return the format that was `asked` for, or else the one of `formats` that the name asks for.

    A name that promises any other is refused.
    """
    suffix = os.path.splitext(path or "")[1]
    promised = _FORMATS_OF.get(suffix[1:].lower())
    if promised is None:
        return asked
    choices = [asked] if asked else formats
    for format in promised:
        if format in choices:
            return format
    names = ", ".join(".jsonl" if format == "json" else f".{format}" for format in choices)
    choice = " or ".join(names.rsplit(", ", 1))
    raise InputError(f"{suffix} names another format: name it {choice}", file=path)
