"""Parses unified diffs: `git diff`, `git show`, `git format-patch` and `diff -u`.

A hunk is read by the counts in its header. That tells a removed line "-- x" from a file's header and a mail's
signature from code, and a patch whose counts are wrong is refused, since part of it would go unread.
"""

from __future__ import annotations

import codecs
import re
from dataclasses import dataclass, field

from mjc.changes.model import DELETED, NEW, FileChange, Hunk
from mjc.changes.selection import BINARY, SUBMODULE
from mjc.errors import InputError

_NO_FILE = "/dev/null"
_HUNK = re.compile(r"@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@ ?(.*)")
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_COLOURED = re.compile(r"(?m)^\x1b\[[0-9;]*m@@ ")
_REMARKS = {"new file mode ": NEW, "deleted file mode ": DELETED}
_MAIL_RULES = ("--", "-- ", "---")


@dataclass
class _Draft:
    """A file whose header and hunks are still being read."""

    old: str
    new: str
    named: bool = False  # its --- and +++ lines have been read
    exact: bool = False  # its names came from a rename or a copy, and have no prefix
    skip: str | None = None
    remarks: list[str] = field(default_factory=list)
    hunks: list[Hunk] = field(default_factory=list)


def parse(text: str, name: str) -> tuple[list[FileChange], list[tuple[str, str]]]:
    """The files that the patch shows, and (path, why) for those that it only mentions."""
    if _COLOURED.search(text):
        text = re.sub(r"\x1b\[[0-9;]*m", "", text)
    lines = text.removesuffix("\n").split("\n")
    drafts: list[_Draft] = []
    in_header = False
    at = 0
    while at < len(lines):
        line, at = lines[at], at + 1
        if line.startswith("diff --git "):
            drafts.append(_Draft(*_git_names(line.removeprefix("diff --git ").rstrip())))
            in_header = True
        elif line.startswith(("diff --cc ", "diff --combined ")):
            raise InputError(f"{name}, line {at}: a merge's combined diff cannot be read; diff it against one parent")
        elif line.startswith("--- ") and "".join(lines[at : at + 1]).startswith("+++ "):
            old, new = _named_in(line), _named_in(lines[at])
            if not in_header:
                drafts.append(_Draft(old, new))
            _name(drafts[-1], old, new)
            in_header, at = False, at + 1
        elif line.startswith("@@"):
            if not drafts or not drafts[-1].named:
                raise InputError(f"{name}, line {at}: a hunk with no --- and +++ lines to name its file")
            hunk, at = _hunk(lines, at, name)
            drafts[-1].hunks.append(hunk)
        elif in_header:
            in_header = _read_header(drafts[-1], line.rstrip())
        elif mention := _mentioned(line):
            drafts.append(mention)
    if bare := next((draft for draft in drafts if _is_cut(draft)), None):
        raise InputError(f"{name} names {_paths(bare)[0]} but shows no change to it; is the patch cut short?")
    shown = [FileChange(*_paths(d), d.hunks, tuple(dict.fromkeys(d.remarks))) for d in drafts if not d.skip]
    return shown, [(_paths(draft)[0], draft.skip) for draft in drafts if draft.skip]


def _hunk(lines: list[str], at: int, name: str) -> tuple[Hunk, int]:
    """The hunk whose header is just before `at`, and where it ends."""
    header = _HUNK.fullmatch(lines[at - 1])
    wrong = f"{name}, line {at}: this hunk does not hold the lines that its header counts; make the patch again"
    if not header:
        raise InputError(wrong)
    old, new = int(header[2] or 1), int(header[4] or 1)
    body: list[str] = []
    hunk = Hunk(int(header[1]) + (old == 0), max(1, int(header[3]) + (new == 0)), body, header[5])
    while at < len(lines) and (old or new or lines[at].startswith("\\")):
        line, at = lines[at] or " ", at + 1  # editors and mailers strip a blank line's margin
        if line[0] != "\\":  # "\ No newline at end of file"
            old, new = old - (line[0] in " -"), new - (line[0] in " +")
            if line[0] not in " +-" or min(old, new) < 0:
                raise InputError(wrong)
            body.append(line)
    if old or new or _goes_on(lines, at):
        raise InputError(wrong)
    return hunk, at


def _goes_on(lines: list[str], at: int) -> bool:
    """Whether changed lines follow a hunk whose counts have run out."""
    while at < len(lines) and lines[at][:1] in ("", " "):
        at += 1
    after, then = [*lines[at : at + 2], "", ""][:2]
    is_next_file = after.startswith("--- ") and then.startswith("+++ ")
    return after.startswith(("+", "-")) and after not in _MAIL_RULES and not is_next_file


def _read_header(draft: _Draft, line: str) -> bool:
    """Take in one line of git's extended header. False once the header is over."""
    if moved := re.fullmatch(r"(rename|copy) (from|to) (.+)", line):
        draft.exact = True
        if moved[2] == "from":
            draft.old = _unquoted(moved[3])
            draft.remarks.append("renamed" if moved[1] == "rename" else "copied")
        else:
            draft.new = _unquoted(moved[3])
    elif line.startswith(("Binary files ", "GIT binary patch")):
        draft.skip = BINARY
        return False
    elif line.startswith(("index ", "new mode ", "old mode ", *_REMARKS)):
        draft.remarks += [remark for start, remark in _REMARKS.items() if line.startswith(start)]
        draft.remarks += [line] if line.startswith(("new mode ", "old mode ")) else []
        draft.remarks += ["symbolic link"] if line.endswith(" 120000") else []
        draft.skip = SUBMODULE if line.endswith(" 160000") else draft.skip
    else:
        return line.startswith(("similarity index ", "dissimilarity index "))
    return True


def _name(draft: _Draft, old: str, new: str) -> None:
    draft.named = True
    if _NO_FILE in (old, new):
        draft.remarks.append(NEW if old == _NO_FILE else DELETED)
    elif not draft.exact:
        draft.old, draft.new = old, new


def _mentioned(line: str) -> _Draft | None:
    """A file that `diff -r` or git names without showing it."""
    if line.startswith("Binary files ") and line.endswith(" differ"):
        old, _, new = line.removeprefix("Binary files ").removesuffix(" differ").partition(" and ")
        return _Draft(old, new, skip=BINARY)
    if line.startswith("Only in ") and ": " in line:
        path = line.removeprefix("Only in ").replace(": ", "/", 1)
        return _Draft(path, path, skip="on one side only, and not shown in the patch; use diff -N")
    if moved := re.fullmatch(r"Submodule (.{1,999}) [0-9a-f]{7,64}\.\.\.?[0-9a-f]{7,64}\b.*", line):
        return _Draft(moved[1], moved[1], skip=SUBMODULE)
    return None


def _is_cut(draft: _Draft) -> bool:
    return not (draft.hunks or draft.skip) and (draft.named or not draft.remarks)


def _git_names(both: str) -> tuple[str, str]:
    """Names may hold spaces. They are of one length unless later lines name them again."""
    if quoted := re.fullmatch(f"({_QUOTED}) ({_QUOTED})", both):
        return _unquoted(quoted[1]), _unquoted(quoted[2])
    middle = len(both) // 2
    if both[middle : middle + 1] == " ":
        return both[:middle], both[middle + 1 :]
    old, _, new = both.partition(" b/")
    return old, f"b/{new}" if new else old


def _paths(draft: _Draft) -> tuple[str, str]:
    """The new and the old path, less the folders that stand for the two sides: a/ and b/, or old/ and new/."""
    if draft.exact:
        return draft.new, draft.old
    if _NO_FILE in (draft.old, draft.new):
        path = draft.new.removeprefix("b/") if draft.old == _NO_FILE else draft.old.removeprefix("a/")
        return path, path
    (old_side, _, old), (new_side, _, new) = draft.old.partition("/"), draft.new.partition("/")
    prefixed = new and old_side != new_side and (old == new or (old_side, new_side) == ("a", "b"))
    path = (new if prefixed else draft.new).removeprefix("./")
    return path, path


def _named_in(line: str) -> str:
    """The name on a --- or +++ line. A tab ends one that holds spaces, or is followed by a date."""
    return _unquoted(line[4:].partition("\t")[0] if "\t" in line else line[4:].rstrip())


def _unquoted(name: str) -> str:
    """Git and diff put a name with unusual characters in quotes, with C's escapes."""
    if not re.fullmatch(r'"(?:[^"\\]|\\[abtnvfr"\\]|\\[0-3][0-7][0-7])*"', name):
        return name
    unescaped = codecs.decode(name[1:-1].encode("utf-8", "replace"), "unicode_escape")
    return unescaped.encode("latin-1").decode("utf-8", "backslashreplace")
