import sys

from mjc.cli import main

raise SystemExit(main(["mcp", *sys.argv[1:]]))
