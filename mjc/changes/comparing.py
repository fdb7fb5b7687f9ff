"""Finds the edits and the renames between two sets of texts.

Git does the work, on copies in a scratch folder. There no attribute or setting applies, every text is UTF-8 whatever
it was saved as, and a file that was moved without `git mv` is still a rename.
"""

from __future__ import annotations

import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from mjc.changes import git, patch
from mjc.changes.model import Hunk

_DIFF = (
    "diff",
    "--no-index",
    "--text",
    "--unified=0",
    "--find-renames",
    "--no-ext-diff",
    "--no-textconv",
    "--no-color",
)


def compare(old: Mapping[int, str], new: Mapping[int, str]) -> list[tuple[int, int, Sequence[Hunk]]]:
    """(old key, new key, edits with no context) for the texts that differ. The keys differ after a rename."""
    with tempfile.TemporaryDirectory(prefix="mjc-") as scratch:
        for side, texts in (("old", old), ("new", new)):
            Path(scratch, side).mkdir()
            for key, text in texts.items():
                Path(scratch, side, str(key)).write_bytes(text.encode("utf-8", "replace"))
        nowhere = os.path.join(scratch, "none")
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        env.update(HOME=nowhere, XDG_CONFIG_HOME=nowhere, GIT_DIR=nowhere, GIT_CONFIG_NOSYSTEM="1", LC_ALL="C")
        done = git.run([*_DIFF, "old", "new"], scratch, env)
    if done.returncode != bool(done.stdout):  # 1 with a patch, or 0 with none
        raise git.failure(done)
    files, _ = patch.parse(done.stdout.decode("utf-8", "replace"), "git's diff")
    return [(int(Path(file.old_path).name), int(Path(file.path).name), file.hunks) for file in files]
