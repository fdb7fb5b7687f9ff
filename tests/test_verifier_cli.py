"""`mjc verify`, and editing a file in place."""

import codecs
import json

import pytest

from mjc import rewrite
from mjc.errors import InputError

WRONG = "Rooms: 2 + 2 = 5.\n合计 35×4=120元。\n"
RIGHT = "Rooms: 2 + 2 = 4.\n合计 35×4=140元。\n"


def test_it_exits_2_on_an_error_and_0_on_clean_or_empty_files(cli):
    cli.write("wrong.md", WRONG)
    cli.write("right.md", RIGHT)
    cli.write("empty.md", "")
    result = cli("verify", "right.md", "wrong.md")
    assert result.code == 2 and "wrong.md:1:8: error [arithmetic] 2 + 2 is 4, not 5." in result.out
    assert cli("verify", "right.md", "empty.md").code == 0


def test_a_bad_file_exits_1_and_the_others_are_still_checked(cli):
    cli.write("wrong.md", WRONG)
    cli.write("picture.png", b"\x89PNG\xff\0")
    result = cli("verify", "missing.md", "picture.png", "wrong.md", "--json")
    assert result.code == 1 and "missing.md" in result.err and "--encoding" in result.err
    assert [issue["line"] for issue in result.json["issues"]] == [1, 2] and len(result.json["errors"]) == 2


def test_standard_input_with_a_source_gives_advice_and_exits_0(cli):
    cli.write("notes.md", "It opened in 1932.")
    result = cli("verify", "-", "--source", "notes.md", "--json", stdin="It opened in 1958.")
    assert result.code == 0 and [(i["quote"], i["severity"]) for i in result.json["issues"]] == [("1958", "advice")]
    assert cli("verify", "-", "--fix", stdin=WRONG).code == 1


@pytest.mark.parametrize(
    ("mark", "codec", "line_end", "flags"),
    [
        (b"", "utf-8", "\n", ()),
        (codecs.BOM_UTF8, "utf-8", "\r\n", ()),
        (codecs.BOM_UTF16_BE, "utf-16-be", "\r\n", ()),
        (b"", "utf-16-le", "\r", ()),
        (b"", "gbk", "\r\n", ("--encoding", "gbk")),
    ],
)
def test_fix_keeps_every_other_byte(cli, mark, codec, line_end, flags):
    path = cli.write("a.md", mark + WRONG.replace("\n", line_end).encode(codec))
    result = cli("verify", "a.md", "--fix", *flags)
    assert result.code == 0 and "2 fixed" in result.out
    assert path.read_bytes() == mark + RIGHT.replace("\n", line_end).encode(codec)


def test_fix_leaves_what_is_ambiguous_and_still_exits_2(cli):
    path = cli.write("a.md", "Due Monday, March 5, 2024.\r\n2 + 2 = 5\n")
    result = cli("verify", "a.md", "--fix", "--json")
    assert path.read_bytes() == b"Due Monday, March 5, 2024.\r\n2 + 2 = 4\n"
    assert (result.code, len(result.json["fixed"]), result.json["issues"][0]["check"]) == (2, 1, "weekday")


def test_reports_for_ci_point_at_the_line(cli):
    cli.write("a.md", WRONG)
    results = json.loads(cli("verify", "a.md", "--format", "sarif").out)["runs"][0]["results"]
    assert [r["locations"][0]["physicalLocation"]["region"]["startLine"] for r in results] == [1, 2]
    assert cli("verify", "a.md", "--format", "github").out.startswith("::error file=a.md,line=1")
    assert "2 errors" in cli("verify", "a.md", "--format", "markdown").out


def test_an_edit_across_lines_keeps_their_line_ends(tmp_path):
    path = tmp_path / "a.md"
    path.write_bytes(b"one\r\ntwo\nthree\r\n")
    rewrite.write(rewrite.read(path), [rewrite.Edit(2, 9, "E\nTWO\nT"), rewrite.Edit(13, 13, "\nfour")])
    assert path.read_bytes() == b"onE\r\nTWO\nThree\r\nfour\r\n"


def test_a_file_that_changed_meanwhile_or_cannot_hold_the_text_is_left_alone(tmp_path):
    path = tmp_path / "a.md"
    path.write_bytes(b"old")
    saved = rewrite.read(path, "latin-1")
    with pytest.raises(InputError, match="cannot be written"):
        rewrite.write(saved, [rewrite.Edit(0, 3, "新")])
    path.write_bytes(b"theirs")
    with pytest.raises(InputError, match="changed since"):
        rewrite.write(saved, [rewrite.Edit(0, 3, "new")])
    assert path.read_bytes() == b"theirs"
