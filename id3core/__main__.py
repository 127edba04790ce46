"""`python -m id3core` is the `id3` command."""

from id3core.cli import main

raise SystemExit(main())
