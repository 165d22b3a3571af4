import logging
import sys
import warnings
from types import FrameType


class InputError(ValueError):
    """A bad argument, a bad file, or an output that cannot be written."""

    __module__ = "glint"


class DeviceError(RuntimeError):
    """A failure of the device or the system."""

    __module__ = "glint"


class GlintWarning(UserWarning):
    """Something doubtful or left out, such as a missing texture."""

    __module__ = "glint"


def tell(is_warning: bool, text: str) -> None:
    if not is_warning:
        logging.getLogger("glint").info("%s", text)
        return
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_globals.get("__package__") == "glint":
        level, frame = level + 1, frame.f_back
    warnings.warn(text, GlintWarning, stacklevel=level)
