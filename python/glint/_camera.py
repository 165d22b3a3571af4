import json
from typing import Any

from numpy.typing import ArrayLike

from glint import _arrays, _core
from glint._keys import Encoded, decode


class Camera:
    """Takes the keys of a scene file's camera, and has them as attributes. It never changes: see `replace`."""

    __slots__ = ("_entry",)
    _entry: _core.Object

    def __init__(self, **keys: Any) -> None:
        object.__setattr__(self, "_entry", _entry_with(Encoded(_flattened(keys), images=False).json))

    @classmethod
    def from_intrinsics(
        cls,
        K: ArrayLike,
        world_to_camera: ArrayLike,
        size: tuple[int, int],
        distortion: ArrayLike | None = None,
        **keys: Any,
    ) -> "Camera":
        """A calibrated camera, which looks along +Z with +Y down as in OpenCV.

        The top left pixel's centre is (0.5, 0.5), so add 0.5 to the cx and cy that OpenCV has found. `distortion` is
        OpenCV's too; with `projection="fisheye"` it is that of `cv2.fisheye`. `size` is (width, height).
        """
        matrix = _arrays.rows(K, "K", (3,), 3)
        pose = _arrays.rows(world_to_camera, "world_to_camera", (4,))
        return cls(intrinsics=matrix, world_to_camera=pose, size=size, distortion=distortion, **keys)

    def replace(self, **keys: Any) -> "Camera":
        """A camera that differs in these keys."""
        changed = _restore(self._json())
        changed._entry.set(Encoded(_flattened(keys), images=False).json)
        return changed

    def _json(self) -> str:
        return json.dumps({key: value for key, value in json.loads(self._entry.keys()).items() if key != "id"})

    def __getattr__(self, key: str) -> Any:
        value = self._entry.get(key) if key.isascii() and not key.startswith("_") else None
        if value is None:
            raise AttributeError(f"a camera has no key {key!r}")
        return decode(value)

    def __setattr__(self, key: str, value: Any) -> None:
        raise AttributeError(f"a camera never changes: assign camera.replace({key}=...) to scene.camera")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Camera) and json.loads(self._json()) == json.loads(other._json())

    def __hash__(self) -> int:
        return hash(json.dumps(json.loads(self._json()), sort_keys=True))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._json(),)

    def __repr__(self) -> str:
        return f"Camera({', '.join(f'{key}={value!r}' for key, value in json.loads(self._json()).items())})"


def _flattened(keys: dict[str, Any]) -> dict[str, Any]:
    """OpenCV gives its coefficients as a row or a column."""
    if keys.get("distortion") is None:
        return keys
    return keys | {"distortion": _arrays.as_array(keys["distortion"], "distortion").ravel()}


def _entry_with(keys: str) -> _core.Object:
    return _core.Scene.empty("{}").add_camera(keys)


def _restore(keys: str) -> Camera:
    camera = object.__new__(Camera)
    object.__setattr__(camera, "_entry", _entry_with(keys))
    return camera
