"""The script that evaluates Jsonnet in the sandbox. It imports nothing of mergeops.

It reads `jobs.json`, and prints a result for each job. An import gets only the file that the job names for it.
"""

import hashlib
import json
import posixpath
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

TANKA_LIBRARY = b'{ env: std.extVar("tanka.dev/environment") }'
# The library passes only scalars to a native function, so the options go as JSON.
WITH_OPTIONS = re.compile(rb"""std\.native\(\s*(['"])(helmTemplate|kustomizeBuild)\1\s*\)""")
WRAPPERS = {
    b"helmTemplate": b"(function(name, chart, opts) std.native('ask')(std.toString(['helm', name, chart, opts])))",
    b"kustomizeBuild": b"(function(path, opts) std.native('ask')(std.toString(['kustomize', path])))",
}
TAG = "tag:yaml.org,2002:"


class Job:
    def __init__(self, job: dict[str, Any]) -> None:
        self._job = job
        self._found = {(folder, written): path for folder, written, path in job["imports"]}
        self._code = set(job["code"])
        self._questions: list[str] = []
        self._failed_import = ""

    def result(self) -> dict[str, Any]:
        import _gojsonnet

        job = self._job
        natives = {**TANKA_FUNCTIONS, "ask": (("question",), self._answer)} if job["for_tanka"] else {}
        try:
            code = job["snippet"] or self._content(job["path"]).decode(errors="replace")
            output = _gojsonnet.evaluate_snippet(
                job["path"], code, import_callback=self._imported, native_callbacks=natives, **job["variables"]
            )
        except (RuntimeError, ValueError) as error:
            # The library may lose the message of a callback, and an empty error would pass for none.
            message = self._failed_import or str(error).strip() or "the evaluation failed"
            return {"error": message, "questions": self._questions}
        return {"value": json.loads(output), "questions": self._questions}

    def _imported(self, folder: str, written: str) -> tuple[str, bytes]:
        if written == "tk" and self._job["for_tanka"]:
            return "<internal>/tk.libsonnet", TANKA_LIBRARY
        if not (path := self._found.get((posixpath.normpath(f"/{folder}").lstrip("/"), written))):
            self._failed_import = f"couldn't open import {written} from {folder or './'}"
            raise RuntimeError(self._failed_import)
        return path, self._content(path)

    def _content(self, path: str) -> bytes:
        content = Path("files", path).read_bytes()
        is_wrapped = self._job["for_tanka"] and path in self._code
        return WITH_OPTIONS.sub(lambda call: WRAPPERS[call[2]], content) if is_wrapped else content

    def _answer(self, question: str) -> Any:
        """What only mergeops can work out is asked for, and is there when the job is run again."""
        if question not in self._job["answers"]:
            self._questions.append(question)
        return self._job["answers"].get(question, {})


def parse_yaml(text: str) -> list[Any]:
    """As Go's yaml.v3 reads it, for which `on`, `12:30` and `=` are text."""
    import yaml

    class Loader(yaml.CSafeLoader):
        pass

    def as_go_does(loader: Any, node: Any) -> Any:
        is_text = ":" in node.value or (node.tag == f"{TAG}bool" and node.value.lower() not in ("true", "false"))
        return node.value if is_text else yaml.SafeLoader.yaml_constructors[node.tag](loader, node)

    for name in ("bool", "int", "float"):
        Loader.add_constructor(f"{TAG}{name}", as_go_does)
    for name in ("timestamp", "value"):
        Loader.add_constructor(f"{TAG}{name}", lambda _, node: node.value)
    return list(json.loads(json.dumps(list(yaml.load_all(text, Loader)))))


def manifest_yaml(text: str) -> str:
    import yaml

    return yaml.safe_dump(json.loads(text), indent=4, allow_unicode=True, width=2**30)


def regex_match(pattern: str, text: str) -> bool:
    import re2

    return bool(re2.search(pattern, text))


def regex_substitute(pattern: str, text: str, replacement: str) -> str:
    """Go writes a group as `$1` or `${name}`, and one that is not there gives nothing."""
    import re2

    def expanded(match: Any) -> str:
        groups = {
            "$": "$",
            **{str(at): each for at, each in enumerate((match[0], *match.groups()))},
            **match.groupdict(),
        }
        return re.sub(r"\$(?:\{(\w+)\}|(\w+|\$))", lambda name: groups.get(name[1] or name[2]) or "", replacement)

    return str(re2.sub(pattern, expanded, text))


TANKA_FUNCTIONS: dict[str, tuple[tuple[str, ...], Callable[..., Any]]] = {
    "parseJson": (("json",), json.loads),
    "parseYaml": (("yaml",), parse_yaml),
    "manifestJsonFromJson": (
        ("json", "indent"),
        lambda text, indent: json.dumps(json.loads(text), indent=int(indent), ensure_ascii=False) + "\n",
    ),
    "manifestYamlFromJson": (("json",), manifest_yaml),
    "escapeStringRegex": (("str",), lambda text: re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", text)),
    "regexMatch": (("regex", "string"), regex_match),
    "regexSubst": (("regex", "src", "repl"), regex_substitute),
    "sha256": (("str",), lambda text: hashlib.sha256(text.encode()).hexdigest()),
}

if __name__ == "__main__":
    print(json.dumps([Job(each).result() for each in json.loads(Path("jobs.json").read_bytes())]))
