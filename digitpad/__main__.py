"""Opens the window, or runs a command. Neither waits for the other's imports."""

import sys


def main() -> None:
    if len(sys.argv) > 1:
        from digitpad.cli.commands import main as start
    else:
        from digitpad.shell.app import main as start
    start()


if __name__ == "__main__":
    main()
