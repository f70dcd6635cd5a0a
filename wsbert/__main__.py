"""`python -m wsbert`, the form that `torchrun -m` and `accelerate launch -m` take."""

from wsbert.cli import main

raise SystemExit(main())
