"""`python -m knightfast`."""

from knightfast._cli.main import main

raise SystemExit(main())
