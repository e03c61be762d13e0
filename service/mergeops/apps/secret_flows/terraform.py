"""Which Terraform variables and locals are secret: the sensitive ones, and those that a secret is made from."""

from collections.abc import Iterator

from mergeops.repo.snapshot import Snapshot, decode
from mergeops.secrets.flows import Keys
from mergeops.secrets.names import is_secret_name
from mergeops.secrets.patterns import lazily
from mergeops.secrets.places import STORE_ARGUMENTS

MODULE_SUFFIXES = (".tf", ".tofu")
SENSITIVE = lazily(r"\b(?:sensitive|ephemeral) *= *\"?true\b")
BLOCK_START = lazily(r'\n(?=[a-z]+ +["{])')
HEADER = lazily(r'\s*(\w+) +"([\w-]+)"')
ARGUMENT = lazily(r"\n  (\w+) *=((?:.|\n(?=   |\n))*)")
PASSED_ON = lazily(r"\n[ \t]*+(\w++) *+= *+(?:var|local)\.([\w-]++)[ \t\r]*+(?=\n)")
INPUT = lazily(r"\b(?:var|local)((?:\.[\w-]+)+)")
MAX_MODULE_DEPTH = 5


def secret_inputs(snapshot: Snapshot) -> frozenset[Keys]:
    """They count in the whole repository, since a script can give any tfvars file to any module."""
    modules = [file for path, file in snapshot.files.items() if path.endswith(MODULE_SUFFIXES)]
    secret: set[Keys] = set()
    passed_on: set[tuple[str, str]] = set()
    for _, content in snapshot.scan(modules):
        text = decode(content)
        for block in BLOCK_START.split(text):
            secret.update(_made_secret_by(block))
            if block.startswith(("module", "locals")):
                passed_on.update(PASSED_ON.findall(block))
            else:
                secret.update((name,) for key, name in PASSED_ON.findall(block) if is_secret_name(key))
    for _ in range(MAX_MODULE_DEPTH):
        secret.update([(name,) for key, name in passed_on if (key,) in secret or is_secret_name(key)])
    return frozenset(secret)


def _made_secret_by(block: str) -> Iterator[Keys]:
    if not (header := HEADER.match(block)):
        return
    keyword, label = header.groups()
    if keyword == "variable" and SENSITIVE.search(block):
        yield (label,)
    stored = {"value"} if '"SecureString"' in block else STORE_ARGUMENTS.get(label, ())
    for name, expression in ARGUMENT.findall(block) if keyword == "resource" and stored else ():
        if name in stored:
            yield from (tuple(path.split(".")[1:]) for path in INPUT.findall(expression))
