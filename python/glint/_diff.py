import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glint import _core
from glint._frame import Frame
from glint._keys import Encoded, PathLike

Image = Frame | PathLike


@dataclass(frozen=True, eq=False)
class Difference:
    same: bool
    summary: str
    """What `glint diff` prints."""
    report: dict[str, Any] = field(repr=False)
    """What it prints with `--json`."""
    heat: NDArray[np.float32] = field(repr=False)
    """From 0 to 1 for each pixel: where they differ."""

    def __str__(self) -> str:
        return self.summary

    def __bool__(self) -> bool:
        raise TypeError("a Difference is neither true nor false: use its `same`")


def diff(a: Image | Sequence[Image], b: Image | Sequence[Image], **options: Any) -> Difference:
    """As `glint diff`, of frames or files; `a` is the reference. Lists of independent renders are as with `--seeds`.

    The options are `false_alarm_rate`, `tolerance`, `metric`, `threshold`, `region_threshold`, `fail`, `fail_percent`,
    `hard_fail`, `exact` and `channels`.
    """
    keys = Encoded(options, images=False).json
    first, second = _frames(a), _frames(b)
    if isinstance(a, (list, tuple)) or isinstance(b, (list, tuple)):
        same, summary, report, heat = _core.diff_seeds(first, second, keys)
    else:
        same, summary, report, heat = _core.diff(first[0], second[0], keys)
    return Difference(same, summary, json.loads(report), heat)


def _frames(side: Any) -> list[_core.Frame]:
    images = side if isinstance(side, (list, tuple)) else [side]
    return [(image if isinstance(image, Frame) else Frame.load(image))._native for image in images]
