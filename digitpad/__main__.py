"""Opens the window, or runs a command. Neither waits for the other's imports."""

import sys
from importlib import import_module

INTERRUPTED = 130  # the exit status that shells give to Ctrl+C


def main() -> None:
    try:
        import_module("digitpad.cli.commands" if sys.argv[1:] else "digitpad.shell.launch").main()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


if __name__ == "__main__":
    main()
