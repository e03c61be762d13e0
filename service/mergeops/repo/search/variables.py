"""Finds the variable that a hit takes its value from, as in `engine_version = var.db_version`."""

import re

from mergeops.repo.search.line_sets import stem_set
from mergeops.repo.search.passages import Passage
from mergeops.repo.search.query import SearchQuery

# Terraform's `var.name`, Flux's `${NAME}`, and Helmfile's `requiredEnv "NAME"`.
REFERENCE = re.compile(r"\bvar\.(\w+)|\$\{([A-Z][A-Z0-9_]+)[}:]|[Ee]nv \"([A-Z][A-Z0-9_]+)\"")
LINES_AROUND = 3


def variable_in(passage: Passage, query: SearchQuery) -> str | None:
    """On the best line or near it, if that line has a word of the question. The more such words, the better."""
    asked = {form for term in query.terms if not term.is_subject for form in term.forms}
    lines, best = passage.snapshot.lines(passage.path), passage.best_line - 1
    found = [
        (shared, -abs(number - best), reference[reference.lastindex or 0])
        for number in range(max(0, best - LINES_AROUND), min(len(lines), best + LINES_AROUND + 1))
        if (reference := REFERENCE.search(lines[number])) and (shared := len(stem_set(lines[number]) & asked))
    ]
    return max(found)[-1] if found else None


def sets(passage: Passage, name: str) -> bool:
    """In a tfvars or env file, a ConfigMap, Terragrunt's inputs, or the variable's own declaration."""
    return passage.key_path in (name, f"data.{name}", f"inputs.{name}", f"variable.{name}", f"variable.{name}.default")
