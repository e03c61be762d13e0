"""Which files beside a chart's templates they can read through `.Files`.

Counting them all would make each environment's values file an input of every other environment.
"""

import re
from collections.abc import Iterable

USE = re.compile(rb"\.Files\b")
# With a name, a pattern or a `printf` format, of which the start up to any wildcard is captured.
NAMED_USE = re.compile(rb'\.Files\.(?:Get|GetBytes|Lines|Glob)\s+(?:\(\s*printf\s+)?\\?["`]([^"`*?{\[%\\]*)')
# These usually lie beside a chart without being part of what it renders.
BYSTANDERS = re.compile(r"(ci|\w*tests?|hack|docs?|examples?|env\w*)/|[^/]*\.md(\.gotmpl)?$|[^/]*values")


def readable_files(paths: Iterable[str], code: bytes, *, has_unseen_templates: bool) -> set[str]:
    """`code` is the templates, and the values, which `tpl` may run as templates. A computed name may be any file.

    A library chart that is an archive, or is still to be downloaded, reads its parent's files too. It is taken to
    read those that the code names, and those that are not known to be bystanders.
    """
    starts = [each.decode(errors="replace") for each in NAMED_USE.findall(code)]
    if len(starts) < len(USE.findall(code)):
        return set(paths)
    readable = set()
    for path in paths:
        folder, slash, _ = path.partition("/")
        is_offered = has_unseen_templates and (not BYSTANDERS.match(path) or f"{folder}{slash}".encode() in code)
        if is_offered or path.startswith(tuple(starts)):
            readable.add(path)
    return readable
