import os
from collections.abc import Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from glint import _arrays, _camera, _core
from glint._camera import Camera
from glint._errors import InputError
from glint._keys import Encoded, PathLike, decode, path
from glint._object import Object


class RayHits(NamedTuple):
    """A ray that meets nothing has an infinite distance, and zeros for the rest."""

    distance: NDArray[np.float64]
    position: NDArray[np.float64]
    normal: NDArray[np.float64]
    id: NDArray[np.int32]


class Scene:
    """A scene file in memory, whose keys the methods take. An array can stand for any image file.

    It can be copied, pickled and saved. An argument that is refused changes nothing.
    """

    __slots__ = ("_native", "__weakref__")

    def __init__(self, *, allow_path: PathLike | Iterable[PathLike] | None = None) -> None:
        """Models may read files in the folders of `allow_path`, as in their own."""
        self._native = _core.Scene.empty(Encoded({"allow_path": allow_path}).json)

    def add_mesh(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        smooth: bool = False,
        **keys: Any,
    ) -> Object:
        """`vertices` is (N, 3), and `faces` (M, 3) or wider, with corners counter-clockwise.

        The others have a row for each vertex. UV (0, 0) is a texture's top left, and colours are linear floats or sRGB
        uint8. Without normals it is faceted, unless it is `smooth`.
        """
        return self._add(keys, mesh=_arrays.mesh(vertices, faces, normals, uvs, colors, smooth))

    def add_model(self, path: PathLike, **keys: Any) -> Object:
        """A file of any format. It is read once, however many scenes place it, until it changes."""
        return self._add(keys, model=path)

    def add_shape(self, shape: str, **keys: Any) -> Object:
        """A "sphere", "disk", "rectangle", "box" or "backdrop"."""
        return self._add(keys, shape=shape)

    def add_group(self, name: str, **keys: Any) -> Object:
        """A `parent` for others. With a `label`, all that is below it is one instance."""
        return self._add(keys, group=name)

    def add_light(self, type: str, **keys: Any) -> Object:
        """A "point", "spot", "sun", "sphere", "rectangle" or "disk"."""
        encoded = self._encode({"type": type} | keys)
        return Object(self, self._native.add_light(encoded.json))

    def add_camera(self, camera: Camera) -> Object:
        """A further one, for the options `camera` and `all_cameras`."""
        return Object(self, self._native.add_camera(_camera_json(camera)))

    def add_material(self, name: str, **keys: Any) -> str:
        """Defines or replaces a material that objects can name. Returns the name."""
        self._set("materials", {name: keys})
        return name

    def remove(self, entry: Object | str | int) -> None:
        """With all that is below it. Its id is not used again."""
        self._native.remove((entry if isinstance(entry, Object) else self[entry])._entry)

    @property
    def camera(self) -> Camera | None:
        """The one to render from. Without any, the scene is framed whole."""
        keys = self._native.camera()
        return None if keys is None else _camera._restore(keys)

    @camera.setter
    def camera(self, camera: Camera) -> None:
        self._native.set_camera(_camera_json(camera))

    @property
    def sky(self) -> Any:
        """The scene file's keys. It can also be set to a type such as "daylight", a colour, a file or an image."""
        return decode(self._native.get("sky"))

    @sky.setter
    def sky(self, sky: Any) -> None:
        if isinstance(sky, str) and not sky.startswith("#"):
            sky = {"file" if "." in sky or "/" in sky else "type": sky}
        elif sky is not None and not isinstance(sky, Mapping):
            is_file = isinstance(sky, os.PathLike) or _arrays.as_array(sky, "sky", "fiubU").ndim > 1
            sky = {"file" if is_file else "color": np.array(sky) if is_file and isinstance(sky, (list, tuple)) else sky}
        self._set("sky", sky)

    @property
    def fog(self) -> Mapping[str, Any] | None:
        """`absorption`, `scattering` and `anisotropy`."""
        fog: Mapping[str, Any] | None = decode(self._native.get("fog"))
        return fog

    @fog.setter
    def fog(self, fog: Mapping[str, Any] | None) -> None:
        self._set("fog", fog)

    @property
    def settings(self) -> Mapping[str, Any]:
        """The scene file's, such as `width` and `spp`. The options of `render` override them."""
        return MappingProxyType(decode(self._native.get("settings")) or {})

    @settings.setter
    def settings(self, settings: Mapping[str, Any]) -> None:
        self._set("settings", settings)

    @property
    def materials(self) -> Mapping[str, Mapping[str, Any]]:
        """Those that have names."""
        return MappingProxyType(decode(self._native.get("materials")) or {})

    @property
    def classes(self) -> tuple[str, ...]:
        """The labels, in the order of their numbers from 1. A new label is appended."""
        return tuple(decode(self._native.get("classes")))

    @classes.setter
    def classes(self, labels: Iterable[str]) -> None:
        self._set("classes", labels if isinstance(labels, str) or not isinstance(labels, Iterable) else list(labels))

    @property
    def bounds(self) -> NDArray[np.float64] | None:
        """The low and high corners of the smallest box around the visible objects."""
        corners = self._native.bounds()
        return None if corners is None else np.array(corners)

    def cast_rays(self, origins: ArrayLike, directions: ArrayLike) -> RayHits:
        """The first surface along each ray, whatever its material. The two are (..., 3), and broadcast."""
        starts, ways = _arrays.points(origins, "origins"), _arrays.points(directions, "directions")
        try:
            rays = np.concatenate(np.broadcast_arrays(starts, ways), axis=-1)
        except ValueError:
            raise InputError(f"directions: the shape {ways.shape} does not fit the origins' {starts.shape}") from None
        hits = self._native.cast(np.ascontiguousarray(rays)).reshape(*rays.shape[:-1], 8)
        return RayHits(hits[..., 0], hits[..., 1:4], hits[..., 4:7], hits[..., 7].astype(np.int32))

    def copy(self) -> "Scene":
        """Its objects have the same ids, and share their meshes and textures."""
        return _around(self._native.copy())

    def save(self, file: PathLike) -> None:
        """As a scene file, whose name ends in .json. Arrays go into a folder beside it."""
        self._native.save(path(file, "file"))

    def __getitem__(self, key: str | int) -> Object:
        """By id, or by the name of an object or of a model's part."""
        found = self._find(key)
        if len(found) > 1:
            raise InputError(f"{len(found)} objects are named {key!r}: give an id, or a path such as '/chair/leg#2'")
        if not found:
            raise KeyError(key)
        return Object(self, found[0])

    def __contains__(self, key: object) -> bool:
        if isinstance(key, Object):
            return key._scene is self and bool(self._find(key.id))
        return bool(self._find(key))

    def __iter__(self) -> Iterator[Object]:
        return (Object(self, entry) for entry in self._native.objects())

    def __copy__(self) -> "Scene":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "Scene":
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_bytes, (self._native.to_bytes(),)

    def __repr__(self) -> str:
        return f"<glint.Scene of {len(self._native.objects())} entries>"

    def _find(self, key: object) -> list[_core.Object]:
        if isinstance(key, str):
            return self._native.named(key.encode(errors="replace").decode())
        entry = self._native.with_id(int(key)) if isinstance(key, (int, np.integer)) and 0 < key < 2**32 else None
        return [] if entry is None else [entry]

    def _encode(self, keys: Mapping[str, Any]) -> Encoded:
        if isinstance(keys.get("parent"), Object) and keys["parent"]._scene is not self:
            raise InputError("parent: it is of another scene")
        return Encoded(keys)

    def _add(self, keys: dict[str, Any], **kind: Any) -> Object:
        for key in {"mesh", "model", "shape", "group"} & keys.keys():
            raise InputError(f"{key}: cannot be given here")
        encoded = self._encode(kind | keys)
        return Object(self, self._native.add_object(encoded.json))

    def _set(self, key: str, value: Any) -> None:
        encoded = Encoded({key: value})
        self._native.set(encoded.json)


def load(file: PathLike, **options: Any) -> Scene:
    """Reads any file that `glint render` does.

    The options decide how: `allow_path`, `animation`, `animation_time`, `define`, `strict` and `variant`.
    """
    return _around(_core.Scene.load(path(file, "file"), Encoded(options, images=False).json))


def _camera_json(camera: Camera) -> str:
    if not isinstance(camera, Camera):
        raise InputError(f"camera: expected a glint.Camera, not {type(camera).__name__}")
    return camera._json()


def _around(core: _core.Scene) -> Scene:
    scene = object.__new__(Scene)
    scene._native = core
    return scene


def _from_bytes(data: bytes) -> Scene:
    return _around(_core.Scene.from_bytes(data))
