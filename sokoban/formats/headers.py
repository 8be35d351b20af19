"""One header for several files, with nothing lost of what each says about its collection."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from sokoban.formats.entry import Header


def merged_header(headers: Sequence[Header], counts: Iterable[int]) -> Header:
    """Keep what all agree on. The rest is listed with the numbers of the levels that it is for.

    `counts` has each file's number of levels. It is read only if the headers differ.
    """
    merged, (first, *others) = Header(), map(vars, headers)
    agreed = [name for name in first if all(other[name] == first[name] for other in others)]
    vars(merged).update({name: first[name] for name in agreed})
    if len(agreed) == len(first):
        return merged
    paragraphs, sources, last = [merged.notes], [], 0
    for header, count in zip(headers, counts, strict=True):
        start, last = last + 1, last + count
        numbers = f"Levels {start} to {last}" if start < last else f"Level {start}"
        if about := _description(header, agreed):
            paragraphs.append(f"{numbers if count else 'Duplicates of earlier levels'}{about}")
        if "fields" not in agreed and header.fields:
            sources.append({"first": start, "last": last, "fields": header.fields})
    merged.notes = "\n\n".join(filter(None, paragraphs))
    if sources:
        merged.fields = {"collection_fields": sources}
    return merged


def _description(header: Header, agreed: list[str]) -> str:
    forms = {"title": ', from "{}"', "author": ", by {}", "notes": ":\n{}"}
    values = {name: getattr(header, name) for name in forms if name not in agreed}
    return "".join([forms[name].format(value) for name, value in values.items() if value])
