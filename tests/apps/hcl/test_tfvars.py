import pytest

from mergeops.core.errors import InputError
from tests.apps.hcl.entries import entries


def spelled(content):
    return [(found.path, found.value, found.line, content[found.start : found.end]) for found in entries(content)]


def test_each_scalar_has_its_exact_bytes():
    content = '\ufeff# é\r\nname = " é\\"" # why\r\nm = { "a b" = [-1.5,  null], on = true }\r\nt = <<E\r\nx\r\nE'
    assert spelled(content.encode()) == [
        (("name",), ' é"', 2, '" é\\""'.encode()),
        (("m", "a b", 0), -1.5, 3, b"-1.5"),
        (("m", "a b", 1), None, 3, b"null"),
        (("m", "on"), True, 3, b"true"),
        (("t",), "x\n", 4, b"<<E\r\nx\r\nE"),
    ]


def test_json():
    assert spelled(b'{\n "a": "${b}",\n "c": [{"d": 2}]\n}') == [
        (("a",), "${b}", 2, b'"${b}"'),
        (("c", 0, "d"), 2, 3, b"2"),
    ]


@pytest.mark.parametrize("content", [b"a = 1\nb = = 2\n", b"a = 1\na = 2\n", b'{"a": 1,\n}'])
def test_a_broken_file_names_the_line(content):
    with pytest.raises(InputError, match="line 2"):
        entries(content)
