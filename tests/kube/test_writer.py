"""Nothing but `apply/clusters.py` may come by a cluster's write credentials."""

import ast
from pathlib import Path

import mergeops

SOURCE = Path(mergeops.__file__).parent


def makes_a_writer(node):
    if isinstance(node, ast.alias):
        return node.name == "Writer" and node.asname is not None
    used = [node.func] if isinstance(node, ast.Call) else node.bases if isinstance(node, ast.ClassDef) else []
    return any(ast.unparse(each).rpartition(".")[2] == "Writer" for each in used)


def test_only_apply_builds_subclasses_or_renames_a_writer():
    texts = {path.relative_to(SOURCE).as_posix(): path.read_text() for path in SOURCE.rglob("*.py")}
    naming_it = {name: ast.parse(text) for name, text in texts.items() if "Writer" in text}
    assert [name for name, tree in naming_it.items() if any(map(makes_a_writer, ast.walk(tree)))] == [
        "apply/clusters.py"
    ]
