"""`mjc diff`, on real git repositories and on patches."""

import os
import random
import subprocess
import sys

import pytest

from mjc.changes import cases
from mjc.changes.selection import Selection
from mjc.errors import InputError
from mjc.records import Source
from tests.support.server import PASS, Status, objects

POSIX = pytest.mark.skipif(os.name != "posix", reason="needs POSIX file names, modes and links")
FILLER = "".join(f"SETTING_{n} = {n}\n" for n in range(30))
PRICES = (
    FILLER
    + '\n\ndef discounted(price):\n    """Take 10% off."""\n'
    + "".join(f"    check({n})\n" for n in range(12))
    + "    return price * 0.9\n\n\n"
    + FILLER.replace("SETTING", "LATER")
)
WRONG = PRICES.replace("0.9", "0.8")
PLAN = "# Plan\n\n- Raise the discount to 20%.\n- Add a test for the discount.\n"


class Repo:
    def __init__(self, cli):
        self.cli, self.root, self.write = cli, cli.folder, cli.write
        self.git("init", "-q", "-b", "main")

    def git(self, *args):
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", *args]
        return subprocess.run(command, cwd=self.root, check=True, capture_output=True).stdout

    def commit(self, files=None):
        for name, content in (files or {}).items():
            self.write(name, content)
        self.git("add", "-A")
        self.git("commit", "-q", "-m", "Change")

    def case(self, *args, **more):
        return cases.case_of(cases.from_git(*args, folder=self.root, **more))

    def diff(self, *args, **more):
        return self.cli("diff", "--judges", "lab:a", "--json", *args, **more)


@pytest.fixture
def repo(cli, server):
    server.script(a=PASS)
    made = Repo(cli)
    made.commit({"prices.py": PRICES})
    return made


def rows(case):
    return list(zip(case.content.split("\n"), case.origins))


def added(case):
    return [(origin.path, origin.line, line[1:]) for line, origin in rows(case) if line.startswith("+")]


def verified(case):
    return [line[1:] for line, origin in rows(case) if origin.verify]


def patched(text, folder="."):
    return cases.case_of(cases.from_patch(text if isinstance(text, bytes) else text.encode(), "it", folder=folder))


def test_an_issue_has_its_path_line_and_column_in_the_new_file(repo, server):
    server.script(a=objects("price * 0.8"))
    repo.write("prices.py", "import math\n" + WRONG)
    result = repo.diff("--no-factcheck")
    (found,) = result.json["issues"]
    assert (result.code, result.json["kind"]) == (2, "diff")
    assert (found["path"], found["line"], found["column"]) == ("prices.py", 48, 12)
    assert "Take 10% off" in server.seen[0].prompt and "SETTING_20" not in server.seen[0].prompt


def test_from_a_subfolder_the_whole_change_is_read_and_annotated_from_the_root(repo, server):
    server.script(a=objects("price * 0.8"))
    repo.write("prices.py", WRONG)
    repo.git("config", "diff.relative", "true")
    (repo.root / "docs").mkdir()
    result = repo.diff("--format", "github", "--no-factcheck", cwd=repo.root / "docs")
    assert "::error file=prices.py,line=47," in result.out


def test_an_edited_comment_is_shown_with_the_function_under_it(repo):
    code = "// Waits 5 seconds.\nint wait(void) {\n" + "  step();\n" * 12 + "  sleep(5);\n}\n"
    repo.commit({"wait.c": code})
    repo.write("wait.c", code.replace("Waits 5", "Waits 9"))
    assert "sleep(5)" in repo.case().content and "sleep(5)" not in repo.case(context=0).content


def test_base_is_compared_from_where_the_branch_left_it(repo):
    repo.git("checkout", "-q", "-b", "topic")
    repo.commit({"ours.py": "committed = 1\n"})
    repo.git("checkout", "-q", "main")
    repo.commit({"theirs.py": "theirs = 1\n"})
    repo.git("checkout", "-q", "topic")
    repo.write("staged.py", "staged = 1\n")
    repo.git("add", "staged.py")
    repo.write("staged.py", "edited = 1\n")
    repo.write("untracked.py", "untracked = 1\n")
    repo.write(".git/info/exclude", "ignored.py\n")
    repo.write("ignored.py", "ignored = 1\n")

    def names(*args):
        case = repo.case(*args)
        assert "theirs" not in case.content
        return [text.split()[0] for _, _, text in added(case)]

    assert names("main") == ["committed", "edited", "untracked"]
    assert names("main", True) == ["committed", "staged"]
    assert names(None) == ["edited", "untracked"]
    assert names(None, True) == ["staged"]
    assert names("main..topic") == names("main...") == ["committed"]


def test_a_repository_with_no_commits_is_all_new(cli):
    repo = Repo(cli)
    repo.write("first.py", "x = 1\n")
    assert added(repo.case()) == [("first.py", 1, "x = 1")]
    repo.git("add", "-A")
    assert added(repo.case(None, True)) == [("first.py", 1, "x = 1")]


@pytest.mark.parametrize("tell_git", [True, False])
def test_a_rename_shows_only_its_edit_under_the_new_name(repo, tell_git):
    (repo.root / "prices.py").unlink()
    repo.write("café menu/new prices.py", WRONG)
    if tell_git:
        repo.git("add", "-A")
    case = repo.case()
    assert added(case) == [("café menu/new prices.py", 47, "    return price * 0.8")]
    assert case.content.startswith("diff --git a/prices.py b/café menu/new prices.py\nrenamed\n")


def test_a_long_deleted_file_is_shown_in_part_and_says_so(repo):
    (repo.root / "prices.py").unlink()
    case = repo.case()
    assert "deleted file" in case.content and "-SETTING_0 = 0" in case.content and "LATER_29" not in case.content
    assert case.skipped == (("prices.py", "all but the first 60 of its 79 deleted lines"),)
    assert {origin[:2] for origin in case.origins} == {("prices.py", 1)}


def test_a_removed_line_points_at_the_nearest_new_one(repo):
    repo.write("prices.py", PRICES.replace("SETTING_3 = 3\n", "").replace("LATER_29 = 29\n", ""))
    assert [origin.line for line, origin in rows(repo.case()) if line.startswith("-")] == [4, 77]


def test_whatever_is_skipped_is_listed_and_never_sent(repo, server):
    repo.write("prices.py", WRONG)
    repo.write("logo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rUNSEEN")
    repo.write("huge.csv", "UNSEEN\n" * 800_000)
    for name in ("web/package-lock.json", ".env", "vendor/lib/a.js"):
        repo.write(name, "UNSEEN\n")
    repo.git("init", "-q", "nested")
    result = repo.diff("--exclude", "vendor/")
    assert result.code == 0 and "UNSEEN" not in server.seen[0].prompt
    assert {file["path"]: file["reason"] for file in result.json["coverage"]["skipped"]} == {
        ".env": "may hold secrets",
        "huge.csv": "over 5,000,000 bytes",
        "logo.png": "binary file",
        "nested": "submodule or nested repository",
        "vendor/lib/a.js": "named by --exclude",
        "web/package-lock.json": "lock file",
    }
    for name in ("text", "markdown", "sarif", "github"):
        assert "web/package-lock.json" in repo.cli("show", "last", "--format", name).out


def test_a_change_with_nothing_to_read_is_never_a_pass(repo, server):
    empty = repo.diff()
    assert empty.code == 1 and "no change in the working tree" in empty.json["error"]
    repo.write("uv.lock", "version = 1\n")
    skipped = repo.diff()
    assert skipped.code == 1 and "uv.lock (lock file)" in skipped.err
    allowed = repo.diff("--allow-empty")
    assert (allowed.code, allowed.json["verdict"], server.seen) == (0, None, [])
    assert repo.diff("--allow-empty", "--format", "sarif").json["runs"][0]["results"] == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_diffs_alike_however_it_was_saved(repo, encoding):
    repo.write("prices.py", WRONG)
    clean = repo.case()
    repo.write("prices.py", WRONG.replace("\n", "\r\n").encode(encoding))
    assert repo.case() == clean
    repo.write("prices.py", PRICES.replace("\n", "\r\n").rstrip().encode(encoding))
    with pytest.raises(InputError, match="only its line ends"):
        repo.case()


def test_a_byte_that_is_not_utf8_hides_no_code(repo, server):
    repo.write("old.py", "shop = 'café'\n".encode("latin-1"))
    repo.write("new.py", "town = 'Liège'\n")
    assert "--encoding" in repo.diff().json["coverage"]["skipped"][0]["reason"]
    assert "shop = 'caf\\xe9'" in server.seen[0].prompt
    assert repo.diff("--encoding", "latin-1").json["coverage"]["skipped"] == []
    assert "café" in server.seen[1].prompt and "Liège" in server.seen[1].prompt


@POSIX
def test_links_modes_and_odd_names_are_shown_for_what_they_are(repo, tmp_path):
    (tmp_path / "outside").write_text("UNSEEN\n")
    (repo.root / "link").symlink_to(tmp_path / "outside")
    (repo.root / "prices.py").chmod(0o755)
    repo.write("a\n@@ -1 +1 @@", "x = 1\n")
    repo.write("empty.py", "")
    content = repo.case().content
    assert "UNSEEN" not in content and "symbolic link" in content and "new mode 100755" in content
    assert "b/empty.py\nnew file" in content and content.count("\n@@") == 2


@POSIX
def test_gits_settings_run_no_program_and_hide_no_change(repo, home):
    repo.write("prices.py", WRONG)
    clean = repo.case()
    program = home / "hooks" / "post-index-change"
    program.parent.mkdir()
    program.write_text(f"#!/bin/sh\ntouch {home}/ran\n")
    program.chmod(0o755)
    repo.write(".git/info/attributes", "*.py binary diff=mine filter=mine\n")
    programs = "diff.external diff.mine.command diff.mine.textconv filter.mine.clean filter.mine.process core.fsmonitor"
    settings = {**dict.fromkeys(programs.split(), program), "core.hooksPath": program.parent, "color.ui": "always"}
    settings.update(dict.fromkeys(("diff.noprefix", "diff.suppressBlankEmpty", "filter.mine.required"), "true"))
    for scope in ("--local", "--global"):
        for name, value in settings.items():
            repo.git("config", scope, name, str(value))
    os.environ.update(GIT_EXTERNAL_DIFF=str(program), GIT_DIFF_OPTS="-u9")
    try:
        assert repo.case() == clean
        repo.write("prices.py", PRICES)  # now git has to read the file to see that it is as it was
        assert cases.from_git(folder=repo.root).files == ()
    finally:
        del os.environ["GIT_EXTERNAL_DIFF"], os.environ["GIT_DIFF_OPTS"]
    assert not (home / "ran").exists()


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_was_told_to_overlook_is_listed(repo, flag):
    repo.git("update-index", flag, "prices.py")
    assert cases.from_git(folder=repo.root).skipped == ()
    repo.write("prices.py", WRONG)
    assert "overlook" in dict(cases.from_git(folder=repo.root).skipped)["prices.py"]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["mian"], "'mian' is not a commit"),
        (["--", "--output=written"], "--output=written"),
        (["main..--output=written"], "not a commit"),
        (["main..main", "--staged"], "not the range"),
        (["-", "--staged"], "not both"),
        (["-"], "is not a patch"),
        (["missing.patch"], "No such file"),
        (["main", "--plan", "missing.md"], "missing.md"),
        (["main", "--encoding", "nope"], "nope"),
        (["main", "--max-chars", "100"], "The largest: prices.py"),
    ],
)
def test_bad_input_exits_1_with_one_line_before_any_call(repo, server, args, cause):
    repo.write("prices.py", WRONG)
    result = repo.diff(*args, stdin="Just some words.\n")
    assert (result.code, result.err.count("\n"), server.seen) == (1, 1, []) and cause in result.err
    assert not (repo.root / "written").exists()


def test_no_repository_no_git_and_a_shallow_clone_each_name_their_cause(repo, tmp_path, home):
    assert "not a git repository" in repo.diff("main", cwd=home, env={"GIT_CEILING_DIRECTORIES": str(tmp_path)}).err
    assert "cannot run git" in repo.diff("main", env={"PATH": str(home)}).err
    repo.commit({"prices.py": WRONG})
    repo.git("clone", "-q", "--depth", "1", repo.root.as_uri(), str(tmp_path / "shallow"))
    assert "fetch-depth" in repo.diff("HEAD~1", cwd=tmp_path / "shallow").err


def test_a_stray_data_file_is_refused_by_name_and_a_large_move_is_not(repo):
    small = Selection(max_chars=500)
    (repo.root / "prices.py").rename(repo.root / "moved.py")
    assert repo.case(selection=small).content == "diff --git a/prices.py b/moved.py\nrenamed"
    repo.write("dump.csv", "1,2\n" * 1000)
    with pytest.raises(InputError, match=r"The largest: dump.csv \(4,000\)"):
        repo.case(selection=small)


def test_a_partial_clone_is_not_made_to_fetch(repo, tmp_path):
    repo.commit({"prices.py": WRONG})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", repo.root.as_uri(), str(tmp_path / "partial"))
    with pytest.raises(InputError, match="`git diff`"):
        cases.from_git("HEAD~1", folder=tmp_path / "partial")


@pytest.mark.parametrize("stdin", [subprocess.PIPE, subprocess.DEVNULL], ids=["silent pipe", "null"])
def test_stdin_that_holds_no_patch_means_the_working_tree(repo, server, stdin):
    repo.write("prices.py", WRONG)
    with repo.cli.start("diff", "--judges", "lab:a", stdin=stdin) as process:
        assert process.wait(60) == 0
        assert (b"no patch came" in process.stderr.read()) == (stdin == subprocess.PIPE or sys.platform == "win32")
    assert "price * 0.8" in server.seen[0].prompt


def test_a_patch_on_stdin_needs_no_repository(repo, server, home):
    server.script(a=objects("price * 0.8"))
    repo.write("prices.py", WRONG)
    saved = repo.git("diff").decode().replace("\n", "\r\n").encode("utf-16")
    (found,) = repo.diff("--no-factcheck", stdin=saved, cwd=home).json["issues"]
    assert (found["path"], found["line"]) == ("prices.py", 47)


@pytest.mark.parametrize(
    "command",
    [
        "show",
        "show --no-prefix",
        "show --color=always",
        "show -U0 --src-prefix=c/ --dst-prefix=w/",
        "-c core.quotePath=false -c diff.suppressBlankEmpty=true show",
        "format-patch -1 --stdout",
    ],
)
def test_each_of_gits_forms_of_patch_gives_the_same_lines(repo, command):
    repo.commit({"b/query.sql": "-- old\nSELECT 1", "gone.py": "gone = 1\n", "moved.txt": "as it was\n"})
    repo.git("mv", "moved.txt", "moved here é.txt")
    (repo.root / "gone.py").unlink()
    repo.commit({"b/query.sql": "++ new\nSELECT 1", "prices.py": WRONG, "a b/é.py": "x = 1\n", "a b.png": b"\0\1"})
    case = patched(repo.git(*command.split()))
    assert added(case) == added(repo.case("HEAD~1"))
    assert added(case)[:2] == [("a b/é.py", 1, "x = 1"), ("b/query.sql", 1, "++ new")]
    assert case.skipped == (("a b.png", "binary file"),)
    assert "b/moved here é.txt\nrenamed" in case.content and "b/gone.py\ndeleted file" in case.content


@pytest.mark.parametrize(("old", "new"), [("old/src/a b.py", "new/src/a b.py"), ("src/a b.py.orig", "src/a b.py")])
def test_plain_diff_u_is_read(old, new):
    header = f"--- {old}\t2026-01-02 03:04:05 +0000\n+++ {new}\t2026-01-02 03:04:06 +0000\n"
    case = patched(f"Only in new: extra.py\n{header}@@ -7,2 +7,2 @@\n x = 1\n-y = 2\n+y = 3\n")
    assert added(case) == [("src/a b.py", 8, "y = 3")] and case.skipped[0][0] == "new/extra.py"


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("@@ -1,2 +1,2 @@\n-a\n+b\n", "line 3"),
        ("@@ -1 +1 @@\n-a\n+b\n+uncounted\n", "line 3"),
        ("@@ -1 +1 @@\n-a\n+b\n\n+uncounted\n", "line 3"),
        ("@@ ... @@\n-a\n+b\n", "line 3"),
        ("", "cut short"),
        ("@@ -1 +1 @@\n-a\n+b\ndiff --cc y.py\n", "combined"),
    ],
)
def test_a_patch_of_which_part_would_go_unread_is_refused(rest, cause):
    with pytest.raises(InputError, match=cause):
        patched(f"--- a/x.py\n+++ b/x.py\n{rest}")


def test_any_edits_make_a_patch_that_git_applies_with_true_line_numbers(repo):
    chance = random.Random(4)
    kinds = ["def f{}():", "    x = {}", "    # {}", "", "-- {}", "++ {}", "@@ {}", "diff --git {}", "\f{}\u2028"]

    def lines(most):
        return [chance.choice(kinds).format(chance.randrange(99)) for _ in range(chance.randrange(most))]

    texts = {f"f{n}.py": ["first", *lines(120)] for n in range(40)}
    repo.commit({name: "\n".join(text) + "\n" for name, text in texts.items()})
    for name, text in texts.items():
        for _ in range(chance.randrange(1, 6)):
            at = chance.randrange(len(text) + 1)
            text[at : at + chance.randrange(4)] = lines(4)
        repo.write(name, "".join(f"{line}\n" for line in text))
    case = repo.case(context=2)
    assert len(case.origins) == len(rows(case)) == case.content.count("\n") + 1
    assert all(texts[o.path][o.line - 1] == line[1:] for line, o in rows(case) if line[0] in " +")
    named = (f"{line}\n--- a/{o.path}\n+++ b/{o.path}" if line[0] == "d" else line for line, o in rows(case))
    repo.git("apply", "--cached", str(repo.write(".git/made.patch", "\n".join(named) + "\n")))
    assert repo.git("diff") == b""


def test_code_checks_new_prose_alone(repo):
    guide = "Old: 1 + 1 = 3 rooms.\n\n```\n" + FILLER + "```\n"
    repo.commit({"guide.md": guide})
    repo.write("guide.md", guide.replace("SETTING_15 = 15", "3 + 3 = 7") + "\nWe have 2 + 2 = 5 rooms.\n")
    repo.write("sums.py", "# 4 + 4 = 9\n")
    result = repo.diff("--offline")
    assert [(found["path"], found["line"]) for found in result.json["issues"]] == [("guide.md", 36)]
    patch = repo.git("diff")
    assert verified(patched(patch, repo.root)) == ["", "We have 2 + 2 = 5 rooms."]
    repo.git("checkout", "guide.md")
    assert verified(patched(patch, repo.root)) == []  # nothing here tells where its fences are


def test_part_of_a_table_or_list_is_not_held_to_its_total(repo):
    text = "| Item | Cost |\n|---|---|\n| a | 1 |\n| Total | 1 |\n\nIt has one step:\n\n- first\n"
    repo.commit({"costs.md": text})
    text = text.replace("| Total | 1 |", "| b | 2 |\n| c | 3 |\n| Total | 6 |").replace("one step", "two steps")
    repo.write("costs.md", text + "- second\n")
    repo.write("new.md", "| a | 1 |\n")
    assert verified(repo.case()) == ["- second", "| a | 1 |"]


def test_a_plan_gives_each_commitment_a_status_and_lists_what_it_did_not_ask_for(repo, server):
    server.script(a={**PASS, "clauses": {"c1": "met", "c2": "missing"}, "unrequested": ["Adds a banner."]})
    repo.write("prices.py", WRONG)
    repo.write("PLAN.md", PLAN)
    result = repo.diff("--plan", "PLAN.md", "--no-factcheck")
    assert result.code == 2 and "+# Plan" not in server.seen[0].prompt and PLAN.strip() in server.seen[0].prompt
    assert [(c["text"], c["status"]) for c in result.json["commitments"]] == [
        ("Raise the discount to 20%.", "met"),
        ("Add a test for the discount.", "missing"),
    ]
    for name in ("text", "markdown", "github", "sarif"):
        assert "Add a test for the discount." in repo.cli("show", "last", "--format", name).out
    shown = repo.cli("show", "last").out
    assert "1 met, 1 missing" in shown and "Adds a banner." in shown


@pytest.mark.parametrize(
    ("plan", "expected"),
    [
        (
            "## Background\n- It is slow.\n### More\n- Very.\n## Steps\n1. Add a cache,\n   with a limit.\n"
            "2. In cli.py:\n   - [ ] add a flag\n```\n- not a step\n```\n## Out of scope\n- Redis\n",
            ["Add a cache, with a limit.", "In cli.py: add a flag"],
        ),
        ("Steps:\n* One thing\nRisks:\n* Another\n", ["One thing"]),
        ("Risks\n-----\n- A\n\nRisk scoring\n-----\n- Score it\n", ["Score it"]),
        (
            "It is slow. We will add a cache.\n\n## Tests\nA hit makes no call.",
            ["We will add a cache.", "A hit makes no call."],
        ),
        ("### Step 1: Add the cache\nIt is small.\n", ["Add the cache"]),
        ("| File | Change |\n|---|---|\n| a.py | Add a cache |\n", ["a.py, Add a cache"]),
        ("Add a cache. Test it.", ["Add a cache.", "Test it."]),
        ("## 步骤\n1、增加缓存\n## 风险\n- 内存\n", ["增加缓存"]),
    ],
)
def test_commitments_are_picked_out_of_plans_as_people_write_them(plan, expected):
    change = cases.from_patch(b"--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n", "it")
    assert list(cases.case_of(change, plan=Source("PLAN.md", plan)).commitments) == expected


def test_a_second_review_of_a_branch_says_what_was_fixed(repo, server):
    server.script(a=[objects("price * 0.8"), PASS])
    repo.write("prices.py", WRONG)
    first = repo.diff("--no-factcheck", "--report-dir", "reports").json
    repo.write("prices.py", WRONG.replace("0.8", "0.80 - 0").replace("price * ", "cost * "))
    second = repo.diff().json
    assert [gone["id"] for gone in second["rereview"]["fixed"]] == [first["issues"][0]["id"]]
    assert "reports/" not in server.seen[1].prompt
    repo.git("checkout", "-q", "-b", "other")
    assert "rereview" not in repo.diff().json


def test_a_long_change_is_split_at_files_and_an_unread_one_allows_no_pass(repo, server):
    repo.cli.configure(providers={"lab": server.provider(context=4096)})
    for n in range(6):
        repo.write(f"part{n}.py", FILLER.replace("SETTING", f"PART_{n}") * 4)
    server.script(a=lambda seen: Status(400) if "PART_5_1 " in seen.prompt else PASS)
    result = repo.diff("--format", "text")
    assert result.code == 5 and len(server.seen) > 1 and "not read" in result.out
