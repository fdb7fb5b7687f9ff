"""Reading rows from files as people save them."""

import json

import pytest

from mjc.batch.rows import read_rows
from mjc.errors import InputError

ROWS = [{"id": "a", "output": 'He said "1,5";\nthen left.'}, {"id": "b", "output": "桥长四百米。"}]
CSV = 'id,output\na,"He said ""1,5"";\nthen left."\nb,桥长四百米。\n'
JSONL = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


@pytest.fixture
def read(tmp_path):
    def rows_of(data, **more):
        path = tmp_path / "rows"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return list(read_rows(path, ["output"], **more))

    return rows_of


@pytest.mark.parametrize(
    "data",
    [
        *(text.encode(code) for text in (CSV, JSONL) for code in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le")),
        *(text.replace("\n", end) for text in (CSV, JSONL) for end in ("\r\n", "\r")),
        CSV.replace("id,", "id;").replace("a,", "a;").replace("b,", "b;"),
        CSV.replace("id,", "id\t").replace("a,", "a\t").replace("b,", "b\t"),
        CSV.replace("id,output", " ID , Output ").replace("a,", "a, "),
        "sep=,\nAnswers of May,\n\n" + CSV + ",\n\nid,output\n",
        CSV.replace("id,output", "id,output,,").replace("米。", "米。,,,"),
        "\n" + JSONL.replace('"output"', '"Output"').replace("}\n", "}\n\n\ufeff").rstrip("\ufeff\n"),
        json.dumps(ROWS, indent=2),
        f"```csv\n{CSV}```\n\n",
        f"```\n# exported\n{JSONL}```",
    ],
)
def test_every_way_of_saving_gives_the_same_rows(read, data):
    assert [(row.number, row.fields, row.error) for row in read(data)] == [(1, ROWS[0], None), (2, ROWS[1], None)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("id,output\n1,fine\n2,one, two\n3,last\n", "3 cells for 2 columns"),
        ('id,output\n1,fine\n2,"never closed\n3,last\n', "quote"),
        ('id,output\n1,fine\n2,"a "b" c"\n3,"last"\n', "quote"),
        ('\n{"output": "fine"}\n{"output": "cut\n{"output": "last"}', "JSON"),
        ('\n{"output": "fine"}\n[1]\n{"output": "last"}', "not a JSON object"),
        ('\n{"output": "fine"}\n{"output": "a", "Output": "b"}\n{"output": "last"}', "differ only"),
        pytest.param('\n{"output": "fine"}\n' + "[" * 100_000 + '\n{"output": "last"}', "JSON", id="deep"),
    ],
)
def test_a_bad_row_has_its_line_and_the_rest_go_on(read, data, cause):
    first, bad, last = read(data)
    assert (first.get("output"), bad.number, bad.line, last.get("output")) == ("fine", 2, 3, "last")
    assert cause in bad.error


def test_the_tail_of_a_broken_cell_is_not_taken_for_a_row(read):
    rows = read('output,id\n"a "b" c\nmore of it\nlast,2\n')
    assert [row.get("output") for row in rows] == [None, None, "last"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("id,reply\n1,x\n", "no column 'output'; its first line is: id,reply"),
        ("id,side\n1,output\n2,input\n", "no column 'output'"),
        ("output,Output\n1,2\n", "two columns"),
        ("output\ncafé\n".encode("cp1252"), "--encoding"),
        (b"PK\x03\x04\x14\x00\x00\x00", "save it as CSV"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(read, data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)


def test_a_named_encoding_and_a_long_cell(read):
    assert read(("output\n" + "é" * 200_000).encode("cp1252"), encoding="cp1252")[0].get("output") == "é" * 200_000


def test_in_a_file_of_one_column_a_comma_is_text(read):
    assert [row.get("output") for row in read('Output\nOne, two; three\n"Four,\nfive"\n')] == [
        "One, two; three",
        "Four,\nfive",
    ]
