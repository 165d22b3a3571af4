import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from glint import _core
from glint._camera import Camera
from glint._errors import InputError
from glint._frame import Frame
from glint._keys import Encoded, PathLike
from glint._scene import Scene


class Progress(NamedTuple):
    spp: int
    fraction: float
    seconds: float


OnProgress = Callable[[Progress], object] | bool | None
_QUIET_SECONDS = 1.0


def render(scene: Scene, *, next: Scene | PathLike | None = None, progress: OnProgress = None, **options: Any) -> Frame:
    """Renders one picture. Ctrl-C raises KeyboardInterrupt, after writing any checkpoint.

    `next` is the scene one frame later, for the layer "flow". `progress` is a function, or whether to show a bar; by
    default a terminal or notebook gets one after a second. The options are those of `glint render`, and `camera` may
    also be a Camera:
    """
    sequence = _start(scene, next, options)
    if sequence.size() != 1:
        raise InputError(
            f"frame_range, turntable or all_cameras ask for {sequence.size()} pictures: use render_sequence"
        )
    return _render(sequence, 0, progress)


def render_sequence(
    scene: Scene, *, next: Scene | PathLike | None = None, progress: OnProgress = None, **options: Any
) -> Iterator[Frame]:
    """As `render`, for `frame_range`, `turntable` or `all_cameras`. It takes the scene as it is now."""
    sequence = _start(scene, next, options)
    return (_render(sequence, index, progress) for index in range(sequence.size()))


def release() -> None:
    """Closes the devices, and forgets the models and textures that no scene uses."""
    _core.release()


def _start(scene: Scene, later: Scene | PathLike | None, options: dict[str, Any]) -> _core.Sequence:
    if not isinstance(scene, Scene):
        raise InputError(f"scene: expected a glint.Scene, not {type(scene).__name__}; glint.load reads a file")
    if not isinstance(later, Scene):
        options["next"], later = later, None
    if isinstance(options.get("camera"), Camera):
        camera, scene, later = options.pop("camera"), scene.copy(), later and later.copy()
        for each in filter(None, (scene, later)):
            each.camera = camera
    return _core.Sequence.start(
        scene._native, Encoded(options, images=False).json, None if later is None else later._native
    )


def _render(sequence: _core.Sequence, index: int, progress: OnProgress) -> Frame:
    if callable(progress):
        return Frame(sequence.render(index, lambda *now: progress(Progress(*now)), 0))
    if progress is None:
        wanted = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    else:
        wanted = bool(progress)
    bar = _Bar()
    try:
        return Frame(sequence.render(index, bar.show if wanted else None, 0 if progress else _QUIET_SECONDS))
    finally:
        bar.close()


class _Bar:
    def __init__(self) -> None:
        self._bar: Any = None

    def show(self, spp: int, fraction: float, seconds: float) -> None:
        if self._bar is None:
            from tqdm.auto import tqdm

            layout = "{percentage:3.0f}%|{bar}| {desc}, {remaining} left"
            self._bar = tqdm(total=1, initial=min(fraction, 1), desc=f"{spp} spp", bar_format=layout, leave=False)
        self._bar.set_description_str(f"{spp} spp", refresh=False)
        self._bar.update(min(fraction, 1) - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


render.__doc__ = (render.__doc__ or "") + "".join(
    f"\n    {name}{' ' * bool(value)}{value}: {text}" for name, value, text in _core.render_options()
)
