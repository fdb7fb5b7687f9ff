"""`audit`."""

from __future__ import annotations

import argparse
import os

from mjc import files, settings
from mjc.bench import audit as auditing
from mjc.cli.bench import add_measuring, measure
from mjc.cli.commands import Runner
from mjc.errors import InputError
from mjc.masking import mask
from mjc.records import Source
from mjc.text import count, json_line

_MAX_DEFECTS = 2000
_MAX_BYTES = 5_000_000
_CAUTION = (
    "Planted defects are easier than real ones, and so is a clean item that repeats its source. "
    "Read these figures as the best case."
)


def audit(parser: argparse.ArgumentParser) -> Runner:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="prose that you accept as right; it is only read")
    add("--defects", type=int, default=20, metavar="N", help="plant up to this many (default 20)")
    add("--seed", type=int, default=0, help="another seed plants other defects")
    add("--save-items", metavar="FILE", help="write the items to a new file, which `mjc bench --set` can read")
    add("--encoding", metavar="NAME", help="of the files, when not UTF-8 or UTF-16")
    add_measuring(parser)
    return _audit


def _audit(args: argparse.Namespace) -> int:
    if not 1 <= args.defects <= _MAX_DEFECTS:
        raise InputError(f"--defects takes a number from 1 to {_MAX_DEFECTS:,}")
    if args.save_items and os.path.lexists(args.save_items):
        raise InputError(f"{args.save_items} exists; name a new file for --save-items")
    # Masked first, or a defect planted in a secret would be hidden from the judges.
    secrets = settings.load(args.settings).secrets()
    texts = [Source(path, mask(files.read_text(path, args.encoding, _MAX_BYTES), secrets)) for path in args.files]
    items = auditing.items(texts, args.defects, args.seed)
    if args.save_items:
        files.write_atomic(args.save_items, "".join(json_line(auditing.as_row(item)) + "\n" for item in items).encode())
    name = args.files[0] if len(args.files) == 1 else count(len(args.files), "file")
    return measure(args, "audit", name, items, _CAUTION)
