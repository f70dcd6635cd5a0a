"""`wsbert train`, in the form that `accelerate launch` and `torchrun` take."""

import sys

from wsbert.cli import main

if __name__ == "__main__":
    raise SystemExit(main(["train", *sys.argv[1:]]))
