from mjc.cli import program

raise SystemExit(program())
