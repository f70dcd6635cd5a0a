"""`wsbert push` as a script: python push_to_hub.py DIR USER/NAME [--public] [--dry-run]."""

import sys

from wsbert.cli import main

if __name__ == "__main__":
    sys.exit(main(["push", *sys.argv[1:]]))
