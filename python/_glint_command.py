"""The `glint` command. It is outside the package so that it need not import NumPy."""

import importlib.util
import os
import signal
import sys


def main() -> None:
    package = importlib.util.find_spec("glint")
    assert package is not None and package.origin is not None
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    program = os.path.join(os.path.dirname(package.origin), "bin", "glint")
    os.execv(program, [program, *sys.argv[1:]])
