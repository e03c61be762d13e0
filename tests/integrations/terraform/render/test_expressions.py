import pytest

from mergeops.core.resources import Sensitive, Unknown


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("1 + 2 * 3 - -4 / 2", 9),
        ("(1 + 2) * (3 % 2)", 3),
        ("2 > 1 && !(1 == 2) || false", True),
        ('true ? "a" : false ? "b" : "c"', "a"),
        ('false ? "a" : false ? "b" : true ? "c" : "d"', "c"),
        ("false && aws_vpc.a.on", False),
        (r'" a\t\"b\" $${c} \u00e9 ${1 + 1} ${true} "', ' a\t"b" ${c} é 2 true '),
        ('"${[1]}"', [1]),
        ('"%{ for k, v in {b = 2, a = 1} }${k}=${v} %{ endfor }"', "a=1 b=2 "),
        ('"a %{~ if false } b %{ else ~} c %{ endif }!"', "ac !"),
        ("<<-EOT\n    a \\n\n\n      ${1} b\n    EOT", "a \\n\n\n  1 b\n"),
        ("<<EOT\n  a\nEOT", "  a\n"),
        ("<<EOT\n%{ for n in [1, 2] ~}\n- ${n}\n%{ endfor ~}\nEOT", "- 1\n- 2\n"),
        ("[for i, n in [5, 6, 7] : n * i if n != 6]", [0, 14]),
        ('{ for word in ["ab", "ac", "b"] : substr(word, 0, 1) => word... }', {"a": ["ab", "ac"], "b": ["b"]}),
        ("[{ a = [1] }, { a = [2] }][*].a[0]", [1, 2]),
        ("[{ a = 1 }, { a = 2 }].*.a[1]", 2),
        ('{ a = 1, "b c" : 2, ("d") = 3 }', {"a": 1, "b c": 2, "d": 3}),
        ("merge([{ a = 1 }, null, { a = 2, b = 3 }]...)", {"a": 2, "b": 3}),
        ('lookup({ a = 1 }, "b", 2)', 2),
        ('toset(concat(["b"], ["a", "b"]))', ["a", "b"]),
        ("flatten([[1, [2]], [], 3])", [1, 2, 3]),
        ('try({ a = 1 }.b, tonumber("x"), upper({}.c), "last")', "last"),
        ('can(regex("^a", "b"))', False),
        ('coalesce(null, "", "a", aws_vpc.a.id)', "a"),
        ('format("%s-%03d-%[1]q%%", "a", 7)', 'a-007-"a"%'),
        ('formatlist("%s/%s", "a", ["b", "c"])', ["a/b", "a/c"]),
        ('replace("v1.2", "/(\\\\d)\\\\.(\\\\d)/", "$2-$1")', "v2-1"),
        ('cidrsubnet("10.0.0.0/16", 8, 3)', "10.0.3.0/24"),
        ('join(",", sort(keys(zipmap(["b", "a"], [1, 2]))))', "a,b"),
        ('setsubtract(["a", "b"], ["a"])', ["b"]),
        ('yamldecode("a: &x [1]\\nb: *x")', {"a": [1], "b": [1]}),
        ('jsondecode("{\\"a\\": [1]}").a', [1]),
        ('"x=${jsonencode({ b = 1, a = [true] })}"', 'x={"a":[true],"b":1}'),
        ("length([aws_vpc.a.id, 2])", 2),
    ],
)
def test_known_expressions(value_of, expression, expected):
    assert value_of(expression) == expected


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("terraform.workspace", "terraform.workspace"),
        ('"a-${aws_vpc.a.id}-${1 + 1}"', '"a-${aws_vpc.a.id}-2"'),
        ('terraform.workspace == "a" ? 1 : 2', '((terraform.workspace == "a") ? 1 : 2)'),
        ("try(aws_vpc.a.id, 1)", "try(aws_vpc.a.id, 1)"),
        ("[for s in data.a.b.ids : upper(s)]", "[for item in data.a.b.ids: upper(item)]"),
        ("timestamp( /* now */ )", "timestamp()"),
    ],
)
def test_unknowns_spell_their_computation(value_of, expression, text):
    assert value_of(expression) == Unknown(text)


def test_an_unknown_changes_with_its_inputs_and_not_with_its_layout(value_of):
    def computed(expression, size):
        return value_of(expression, f'locals {{\n sizes = {{ a = {size}, b = "{"long " * 100}" }}\n}}')

    one = computed("merge(data.a.b.tags, { x = local.sizes, y = 2 })", 1)
    assert one == computed("merge(\n data.a.b.tags, # why\n {\n y = 2\n x = local.sizes\n })", 1)
    assert one != computed("merge(data.a.b.tags, { x = local.sizes, y = 2 })", 2)
    assert len(one.expression) < 240


def test_policies_keep_their_structure_however_they_are_written(value_of):
    expected = {"Action": ["*"], "Resource": Unknown('"${aws_s3_bucket.a.arn}/*"'), "Ids": Unknown("data.a.b.ids")}
    template = '{"Action": ["*"],\n "Resource": "${arn}/*", "Ids": ${ids}}'
    heredoc = template.replace("{arn}", "{aws_s3_bucket.a.arn}").replace("{ids}", "{data.a.b.ids}")
    encoded = 'jsonencode({ Action = ["*"], Resource = "${aws_s3_bucket.a.arn}/*", Ids = data.a.b.ids })'
    read = 'templatefile("${path.module}/p.tpl", { arn = aws_s3_bucket.a.arn, ids = data.a.b.ids })'
    assert value_of(encoded) == expected
    assert value_of(f"<<EOT\n{heredoc}\nEOT") == expected
    assert value_of(read, files={"p.tpl": template}) == expected
    assert value_of(r'"{\"a\": 1}"') == {"a": 1}


def test_files_come_from_the_tree_alone(value_of):
    files = {"conf/a.txt": "one\r\ntwo", "conf/deep/b.txt": "${n} \n", "conf/c.md": ""}
    assert value_of('file("conf/a.txt")', files=files) == "one\ntwo"
    assert value_of('templatefile("conf/deep/b.txt", { n = 1 })', files=files) == "1 \n"
    assert value_of('fileset("conf", "**/*.txt")', files=files) == ["a.txt", "deep/b.txt"]
    assert value_of('filemd5("a")', files={"a": "1"}) != value_of('filemd5("a")', files={"a": "2"})
    assert value_of('file("../outside")') == Unknown('file("../outside")')
    assert value_of('file("/conf/a.txt")', files=files) == Unknown('file("/conf/a.txt")')


def test_sensitive_values_stay_recognisable_and_out_of_unknowns(value_of):
    def using(expression, secret="hunter2"):
        return value_of(expression, f'variable "s" {{\n sensitive = true\n default = "{secret}"\n}}')

    assert type(using('upper("a-${var.s}")')) is Sensitive
    assert type(using("jsonencode({ a = var.s })")["a"]) is Sensitive
    assert type(using('<<EOT\n{"a": "x${var.s}"}\nEOT')["a"]) is Sensitive
    assert "hunter2" not in using('"${var.s}@${aws_db_instance.a.address}"').expression
    assert "hunter2" not in using('merge(data.a.b.c, { password = "hunter2" })').expression
    assert using("bcrypt(var.s)") != using("bcrypt(var.s)", "hunter3")
