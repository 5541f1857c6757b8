"""Frozen dataclasses from JSON, with every type checked."""

from dataclasses import is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

_field_types = cache(get_type_hints)


def decode(kind: Any, value: Any) -> Any:
    """Return `value` as a `kind`, or raise ValueError."""
    origin, arguments = get_origin(kind), get_args(kind)
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        if missing := _field_types(kind).keys() - value.keys():
            raise ValueError(f"it lacks {min(missing)}")
        return kind(**{name: decode(of, value[name]) for name, of in _field_types(kind).items()})
    if origin is UnionType and arguments[1] is NoneType:
        return None if value is None else decode(arguments[0], value)
    if origin in (tuple, list) and isinstance(value, list):
        return origin(decode(arguments[0], item) for item in value)
    if origin is Literal and value in arguments:
        return value
    if kind is str and isinstance(value, str):
        return value.encode(errors="replace").decode()  # JSON can spell half a character
    is_number = type(value) is int or (kind is float and type(value) is float)
    if (kind in (int, float) and is_number and abs(value) < 1e15) or kind is type(value) is bool:
        return value
    raise ValueError(f"it holds {value!r:.40} in the wrong place")
