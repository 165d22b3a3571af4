"""Between Python's values and the JSON of a scene file."""

import contextlib
import json
import math
import numbers
import os
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any

import numpy as np

from glint import _arrays, _core
from glint._errors import InputError

PathLike = str | os.PathLike[str]

_MATRICES = {"matrix", "to_world", "orientation", "intrinsics", "world_to_camera"}
_MOST_DEPTH, _MOST_ITEMS = 48, 100_000


def path(value: PathLike, name: str) -> str:
    try:
        text = os.fsdecode(value)
    except TypeError:
        raise InputError(f"{name}: expected a path, not {type(value).__name__}") from None
    if "\0" in text:
        raise InputError(f"{name}: a path cannot hold a zero byte")
    return text


def _text(value: str, name: str) -> str:
    try:
        if b"\0" not in value.encode():
            return json.dumps(value, ensure_ascii=False)
    except UnicodeEncodeError:
        pass
    raise InputError(f"{name}: {value!r} is not text that a scene file can hold")


class Encoded:
    """Keys as JSON. Arrays that it names last for as long as it does."""

    def __init__(self, keys: Mapping[str, Any], images: bool = True) -> None:
        self._arrays: list[_core.Arrays] = []
        self._images = images
        self.json = self._encode(keys, "", 0)

    def _encode(self, value: Any, name: str, depth: int) -> str:
        if type(value) is int and abs(value) < 2**63:
            return str(value)
        if isinstance(value, float):
            if not math.isfinite(value):
                raise InputError(f"{name}: expected a finite number, not {value}")
            return float.__repr__(value)
        if isinstance(value, str):
            return _text(value, name)
        if value is None or isinstance(value, bool):
            return json.dumps(value)
        if depth > _MOST_DEPTH:
            raise InputError(f"{name}: nested deeper than the limit of {_MOST_DEPTH}")
        if isinstance(value, (list, tuple)):
            return self._list(value, name, depth)
        if isinstance(value, Mapping):
            return "{" + ", ".join(self._member(key, item, name, depth) for key, item in value.items()) + "}"
        return self._encode_other(value, name, depth)

    def _member(self, key: Any, value: Any, within: str, depth: int) -> str:
        if not isinstance(key, str):
            raise InputError(f"{within}: a key must be a string, not {key!r}")
        return f"{_text(key, within)}: {self._encode(value, f'{within}.{key}' if within else key, depth + 1)}"

    def _list(self, items: Iterable[Any], name: str, depth: int) -> str:
        return "[" + ", ".join([self._encode(item, name, depth + 1) for item in items]) + "]"

    def _encode_other(self, value: Any, name: str, depth: int) -> str:
        if hasattr(value, "__array__") or hasattr(value, "__array_interface__"):
            # The indices of an image with a palette are not its colours.
            is_indexed = getattr(value, "mode", None) in ("P", "PA", "CMYK")
            array = _arrays.as_array(value.convert("RGBA") if is_indexed else value, name, "fiubU")
            if array.ndim < 2 or name.rpartition(".")[2] in _MATRICES or not self._images:
                if array.size > _MOST_ITEMS:
                    raise InputError(f"{name}: an array of the shape {array.shape} is too large for it")
                return self._encode(
                    (array.astype(float) if array.dtype.kind == "f" else array).tolist(), name, depth + 1
                )
            value = _arrays.pixels(array, name)
        if isinstance(value, _core.Arrays):
            self._arrays.append(value)
            return value.json
        if isinstance(value, os.PathLike):
            return _text(path(value, name), name)
        if isinstance(value, (set, frozenset)):
            return self._list(sorted(value, key=str), name, depth)
        if isinstance(value, numbers.Real):
            with contextlib.suppress(OverflowError):
                return self._encode(float(value), name, depth)
        if hasattr(type(value), "_as_key"):
            return self._encode(value._as_key(name), name, depth + 1)
        raise InputError(f"{name}: cannot take this {type(value).__name__}")


class _Constant(np.ndarray[Any, np.dtype[np.float64]]):
    """Changing one in place would not reach the scene. `position += step` makes a new one, which is then assigned."""

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if any(isinstance(out, _Constant) for out in options.get("out", ())):
            del options["out"]
        plain = [np.asarray(given) if isinstance(given, _Constant) else given for given in inputs]
        return getattr(ufunc, method)(*plain, **options)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def _is_numeric(value: Any) -> bool:
    if isinstance(value, list):
        return all(map(_is_numeric, value))
    return isinstance(value, (int, float)) and not isinstance(value, bool)


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return MappingProxyType({key: _frozen(item) for key, item in value.items()})
    if not isinstance(value, list):
        return value
    if not _is_numeric(value):
        return tuple(map(_frozen, value))
    array = np.array(value, float).view(_Constant)
    array.flags.writeable = False
    return array


def decode(text: str) -> Any:
    """Read-only, since a change to it would be lost."""
    return _frozen(json.loads(text))
