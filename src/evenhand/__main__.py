"""The `evenhand` command, and `python -m evenhand`."""

import sys
import traceback

from evenhand.core.errors import CRASHED


def main() -> None:
    """Start the command line. A broken installation fails here, and must not exit with 1, which means bias."""
    try:
        from evenhand import cli
    except Exception:
        traceback.print_exc()
        sys.exit(CRASHED)
    cli.main()


if __name__ == "__main__":
    main()
