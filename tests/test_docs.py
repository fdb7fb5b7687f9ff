"""The commands that the docs show are run, or at least understood, and the docs' links lead somewhere."""

import re
import shlex
import shutil

import pytest

from mjc.cli import build_parser
from mjc.cli.commands import COMMANDS
from tests.support.cli import ROOT
from tests.support.server import PASS

PAGES = [ROOT / "README.md", ROOT / "QUICKSTART.md", *sorted((ROOT / "docs").glob("*.md"))]
NEVER_ENDS = ("webui", "mcp")
LOCAL = ("granite3.3", "smollm2", "olmo2")


def commands(page):
    """Each mjc command in a shell block, as its arguments."""
    for block in re.findall(r"(?ms)^```(?:sh|bash|console)\n(.*?)^```", page.read_text(encoding="utf-8")):
        for line in re.findall(
            r"(?m)^(?:\$ )?(?:.* \| )?(?:mjc|python3 -m mjc(?:\.cli)?) (.*)", block.replace("\\\n", "")
        ):
            yield shlex.split(re.split(r" (?:[|<>&]|2>) ?", line)[0], comments=True)


def test_every_command_shown_in_the_docs_and_the_help_parses():
    shown = [words for page in PAGES for words in commands(page) if words != ["--help"]]
    examples = [[name, *shlex.split(command.example)] for name, command in COMMANDS.items()]
    for name, *rest in (*shown, *examples):
        build_parser(name)[0].parse_intermixed_args(rest)
    assert {words[0] for words in shown} == set(COMMANDS), "each command is shown somewhere"


@pytest.mark.parametrize("page", PAGES[:2], ids=lambda page: page.name)
def test_a_newcomers_commands_work_in_order(cli, server, page):
    shutil.copytree(ROOT / "samples", cli.folder / "samples")
    server.script(dict.fromkeys(LOCAL, PASS))
    patch = "--- a/notes.md\n+++ b/notes.md\n@@ -0,0 +1 @@\n+We have 2 + 2 = 5 rooms.\n"
    for words in commands(page):
        if words[0] not in NEVER_ENDS:
            result = cli(*words, stdin=patch if words[0] == "diff" else "")
            assert result.code != 1 and result.out, (words, result.err)


def test_links_lead_to_files_and_headings_that_exist():
    broken = []
    for page in PAGES:
        prose = re.sub(r"(?ms)^```.*?^```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            headings = (
                re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8")) if anchor and target.exists() else []
            )
            slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            if not target.exists() or (anchor and anchor not in slugs):
                broken.append((page.name, path, anchor))
    assert broken == []
