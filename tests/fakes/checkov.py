"""A stand-in for checkov, which takes seconds to start. It has one check, and prints what checkov 3.4.5 prints.

Like the real one it heeds skip comments and a config in the scanned folder, and passes over hidden folders.
"""

import json
import os
import re
import sys
from pathlib import Path

RESOURCE = re.compile(r'^resource "(aws_ecr_repository)" "(\w+)" \{$.*?^\}', re.MULTILINE | re.DOTALL)


def install(folder, body=None):
    """Writes the program. Its report also says what it was given, under `seen`."""
    program = folder / "checkov"
    program.write_text(f"#!{sys.executable} -IS\n{body or Path(__file__).read_text()}")
    program.chmod(0o755)
    return program


def failed_check(path, text, block):
    first = text.count("\n", 0, block.start()) + 1
    return {
        "check_id": "CKV_AWS_51",
        "bc_check_id": None,
        "check_name": "Ensure ECR Image Tags are immutable",
        "check_result": {"result": "FAILED", "evaluated_keys": ["image_tag_mutability"]},
        "code_block": None,
        "file_path": f"/{path}",
        "file_abs_path": str(path.absolute()),
        "repo_file_path": f"/{path}",
        "file_line_range": [first, first + block[0].count("\n")],
        "resource": f"{block[1]}.{block[2]}",
        "check_class": "checkov.terraform.checks.resource.aws.ECRImmutableTags",
        "caller_file_path": None,
        "severity": None,
        "guideline": None,
        "details": [],
    }


def main():
    files = {path: path.read_text() for path in sorted(Path().rglob("*")) if path.is_file()}
    seen = {"files": {str(path): text for path, text in files.items()}, "environment": dict(os.environ)}
    is_silenced = any(path.name.startswith(".checkov") for path in files)
    scanned = {path: text for path, text in files.items() if not re.search(r"(^|/)\.", str(path)) and not is_silenced}
    failed = [
        failed_check(path, text, block)
        for path, text in scanned.items()
        for block in RESOURCE.finditer(text)
        if "IMMUTABLE" not in block[0] and "checkov:skip=CKV_AWS_51" not in block[0]
    ]
    unparsed = [str(path.absolute()) for path, text in scanned.items() if "UNPARSEABLE" in text]
    summary = {"passed": 0, "failed": len(failed), "skipped": 0, "parsing_errors": len(unparsed)}
    summary |= {"resource_count": len(failed), "checkov_version": "3.4.5"}
    results = {"passed_checks": [], "failed_checks": failed, "skipped_checks": [], "parsing_errors": unparsed}
    report = {"check_type": "terraform", "results": results, "summary": summary}
    print(json.dumps((report if failed or unparsed else summary) | {"seen": seen}))


if __name__ == "__main__":
    main()
