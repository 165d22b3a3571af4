from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from glint import _arrays, _core
from glint._errors import InputError
from glint._keys import decode

if TYPE_CHECKING:
    from glint._scene import Scene


class Object:
    """An object, group, light or camera of a scene, or a part of a model.

    The scene file's keys are its attributes, such as `position`, `rotate`, `material`, `visible` and `label`. To change
    one, assign to it; None removes it.
    """

    __slots__ = ("_entry", "_scene")
    _entry: _core.Object
    _scene: "Scene"

    def __init__(self, scene: "Scene", entry: _core.Object) -> None:
        object.__setattr__(self, "_scene", scene)
        object.__setattr__(self, "_entry", entry)

    @property
    def id(self) -> int:
        """From 1, as in the instance layer. A part has that of its model."""
        return self._entry.id

    @property
    def keys(self) -> Mapping[str, Any]:
        """Those that it has been given."""
        keys: Mapping[str, Any] = decode(self._entry.keys())
        return keys

    def set(self, **keys: Any) -> None:
        """Changes several keys, or none if one is refused."""
        encoded = self._scene._encode(keys)
        self._entry.set(encoded.json)

    def set_mesh(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        smooth: bool = False,
    ) -> None:
        """As for `Scene.add_mesh`. Flow follows each vertex, if there are as many as before."""
        self.set(mesh=_arrays.mesh(vertices, faces, normals, uvs, colors, smooth))

    @property
    def bounds(self) -> NDArray[np.float64] | None:
        """The low and high corners of the smallest box in the world around it. None if it is hidden or a lamp."""
        corners = self._entry.bounds()
        return None if corners is None else np.array(corners)

    def overlapping(self) -> list["Object"]:
        """The objects that pass through it, hold it or lie within it. Touching is no overlap."""
        return [Object(self._scene, entry) for entry in self._entry.overlapping()]

    def drop(self) -> None:
        """Moves it straight down or up until it rests on the highest surface below its top, or else on y = 0."""
        self._entry.drop()

    def _as_key(self, name: str) -> int:
        if self._entry.part != 0:
            raise InputError(f"{name}: expected a whole object, or a part's name")
        return self.id

    def __getattr__(self, key: str) -> Any:
        text = self._entry.get(key) if key.isascii() and not key.startswith("_") else None
        if text is None:
            raise AttributeError(f"the object has no key {key!r}")
        value = decode(text)
        return self._scene[value] if key == "parent" and value is not None else value

    def __setattr__(self, key: str, value: Any) -> None:
        self.set(**{key: value})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Object) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[int, int, int]:
        return id(self._scene), self.id, self._entry.part

    def __reduce__(self) -> tuple[Any, ...]:
        return self._scene.__getitem__, (self.id if self._entry.part == 0 else self.name,)

    def __repr__(self) -> str:
        return f"<glint.Object {self.id}: {self.name if self in self._scene else 'removed'}>"
