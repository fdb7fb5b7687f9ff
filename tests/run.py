"""Make a virtual environment, install the development tools in it, and run the tests: `python3 tests/run.py`.

`--lint` runs ruff and mypy first. Other arguments go to pytest. Each Python version gets its own environment.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main(arguments):
    folder = ROOT / ".venv" / "python{}.{}".format(*sys.version_info)
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(folder, with_pip=True)
    steps = [["pip", "install", "--quiet", "--upgrade", "pip"], ["pip", "install", "--quiet", "--editable", ".[dev]"]]
    if sys.version_info >= (3, 10):
        steps.append(["tests.support.tools"])
    if "--lint" in arguments:
        steps += [["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"]]
    steps.append(["pytest", "-q", "-n", "3", *(argument for argument in arguments if argument != "--lint")])
    for step in steps:
        status = subprocess.run([python, "-m", *step], cwd=ROOT, check=False).returncode
        if status:
            return status
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
