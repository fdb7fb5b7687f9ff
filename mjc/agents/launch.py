"""Runs the mjc that holds this file, from any folder: `python -I launch.py [--home DIR] COMMAND ...`.

`python -m mjc` would import a folder named mjc from the project under review. Here -I keeps the current folder and
PYTHONPATH out, and the package is loaded by its path. Agents' settings name this file, so it must never move.
"""

import importlib.util
import os
import sys


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["--home"] and len(arguments) > 1:
        os.environ["MJC_HOME"], arguments = arguments[1], arguments[2:]
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    spec = importlib.util.spec_from_file_location("mjc", os.path.join(package, "__init__.py"))
    assert spec and spec.loader
    sys.modules["mjc"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["mjc"])
    from mjc import cli

    return cli.main(arguments)


if __name__ == "__main__":
    raise SystemExit(main(sys.argv[1:]))
