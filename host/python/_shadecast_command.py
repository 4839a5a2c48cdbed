"""The `shadecast` command of a pip install. Outside the package, so that NumPy is not imported."""

import os
import signal
import sys


def main() -> None:
    # Python ignores this signal, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.environ.setdefault("SHADECAST_PYTHON", sys.executable)  # Where pip puts usd-core and bpy.
    program = os.path.join(os.path.dirname(__file__), "shadecast", "shadecast")
    os.execv(program, [program, *sys.argv[1:]])
