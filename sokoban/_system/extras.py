"""The optional libraries."""

from __future__ import annotations

from importlib import import_module

from sokoban.errors import MissingExtraError


def require(module: str, *, library: str) -> None:
    """Raise `MissingExtraError` unless `module`, which is part of `library`, can be imported."""
    try:
        import_module(module)
    except ModuleNotFoundError as error:
        message = f"this needs {library}: pip install {library}"
        raise MissingExtraError(message, name=module) from error
