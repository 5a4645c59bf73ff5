"""The `inrect` command."""

import signal
import sys

from inrect import _native


def main() -> int:
    # Python would only note Ctrl-C, and act on it once the command had ended. If it is ignored, it stays so.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command(["inrect", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
