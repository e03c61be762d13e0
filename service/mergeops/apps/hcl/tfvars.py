"""The assignments in a tfvars file, whether it is written in HCL or in JSON."""

from mergeops.apps.hcl.json_parser import parse_json
from mergeops.apps.hcl.parser import parse, without_bom
from mergeops.apps.hcl.syntax import (
    Attribute,
    Literal,
    Object,
    check_source,
)


def assignments(content: bytes) -> dict[str, Attribute]:
    """Raises InputError."""
    check_source(content)
    content = without_bom(content)
    if not content.lstrip().startswith(b"{"):
        return parse(content).attributes
    document = parse_json(content)
    items = document.items if isinstance(document, Object) else ()
    return {str(key.value): Attribute(key.line, value) for key, value in items if isinstance(key, Literal)}
