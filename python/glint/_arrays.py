"""Checking arrays on their way in. The library checks their values."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from glint import _core
from glint._errors import InputError


def as_array(value: Any, name: str, kinds: str = "fiu") -> NDArray[Any]:
    try:
        if np.ma.is_masked(value):
            raise ValueError("some are masked")
        array = np.asarray(value)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{name}: expected an array of numbers: {error}") from None
    if array.dtype.kind not in kinds:
        raise InputError(f"{name}: expected {'numbers' if 'f' in kinds else 'integers'}, not {array.dtype}")
    return array


def converted(array: NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
    with np.errstate(over="ignore"):  # The infinity is then refused.
        return np.require(array, dtype, ["C", "A"])


def rows(value: ArrayLike, name: str, widths: tuple[int, ...], count: int | None = None) -> NDArray[Any]:
    array = as_array(value, name)
    if array.ndim != 2 or array.shape[1] not in widths or count not in (None, len(array)):
        shapes = " or ".join(f"({'N' if count is None else count}, {width})" for width in widths)
        raise InputError(f"{name}: expected the shape {shapes}, not {array.shape}")
    return array


def points(value: ArrayLike, name: str) -> NDArray[np.float64]:
    array = as_array(value, name)
    if array.shape[-1:] != (3,):
        raise InputError(f"{name}: expected the shape (..., 3), not {array.shape}")
    return converted(array, np.float64)


def linear_colors(value: ArrayLike, count: int) -> NDArray[Any]:
    given = rows(value, "colors", (3, 4), count)
    if given.dtype.kind != "f" and given.dtype != np.uint8:
        raise InputError(f"colors: expected linear floats or sRGB uint8, not {given.dtype}")
    colors = np.ones((count, 4))
    colors[:, : given.shape[1]] = given / 255 if given.dtype == np.uint8 else given
    if given.dtype == np.uint8:
        coded = colors[:, :3]
        colors[:, :3] = np.where(coded <= 0.04045, coded / 12.92, ((coded + 0.055) / 1.055) ** 2.4)
    return colors


def mesh(
    vertices: ArrayLike,
    faces: ArrayLike,
    normals: ArrayLike | None,
    uvs: ArrayLike | None,
    colors: ArrayLike | None,
    smooth: bool,
) -> _core.Arrays:
    positions = rows(vertices, "vertices", (3,))
    indices = as_array(faces, "faces", "iu")
    if indices.ndim != 2:
        raise InputError(f"faces: expected the shape (N, 3), or more corners for each, not {indices.shape}")
    count, none = len(positions), np.empty(0)
    return _core.mesh(
        converted(positions, np.float64),
        converted(indices, np.int64),
        indices.shape[1],
        converted(none if normals is None else rows(normals, "normals", (3,), count), np.float32),
        converted(none if uvs is None else rows(uvs, "uvs", (2,), count), np.float32),
        converted(none if colors is None else linear_colors(colors, count), np.float32),
        bool(smooth),
    )


def pixels(array: NDArray[Any], name: str) -> _core.Arrays:
    if array.ndim not in (2, 3):
        raise InputError(f"{name}: expected an image of the shape (height, width, channels), not {array.shape}")
    types: dict[str, DTypeLike] = {"u1": np.uint8, "u2": np.uint16, "f": np.float32, "b": np.float32}
    dtype = types.get(array.dtype.kind, types.get(array.dtype.str[1:]))
    if dtype is None:
        raise InputError(f"{name}: expected an image of uint8, uint16 or floats, not {array.dtype}")
    return _core.pixels(converted(np.atleast_3d(array), dtype), name)
