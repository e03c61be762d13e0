"""Works out which roots a tfvars file is meant for, and what to call it. Only the team's pipeline says so for sure."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import takewhile

from mergeops.apps.terraform import layout
from mergeops.apps.terraform.scan import Outline, assigned_names
from mergeops.apps.tree import Tree
from mergeops.core.environments import Environments
from mergeops.repo.snapshot import is_within

MAX_LEVELS_TO_NEIGHBOUR = 3
# With these names, it is the folder that tells one file from another.
GENERIC_STEMS = {"terraform", "vars", "variables", "values", "inputs", "main", "config", "env"}


def variant_files(tree: Tree, modules: Mapping[str, Outline], roots: Collection[str]) -> dict[str, list[str]]:
    """For each root, the tfvars files that have to be asked for."""
    found = defaultdict(list)
    deploying = {each for each in roots if modules[each].deploys}
    for folder, paths in tree.folders.items():
        for path in paths:
            is_implied = folder in modules and (layout.is_automatic(path) or folder not in roots)
            if path.endswith(layout.VARIABLES) and not is_implied and not _configures_backend(path):
                owners = _owners(tree, path, modules, roots)
                if deploying.isdisjoint(owners):
                    # A root that only declares variables checks the file. Another may be what uses it.
                    owners = _declaring(tree, path, modules, deploying) or owners
                for root in owners:
                    found[root].append(path)
    return found


def named_variants(root: str, paths: list[str]) -> dict[str, list[str]]:
    """The automatic files of one folder make one variant. Every other file makes its own."""
    groups = defaultdict(list)
    for path in paths:
        stem = "" if layout.is_automatic(path) else layout.variables_stem(path)
        groups[posixpath.join(posixpath.dirname(path), stem)].append(path)
    names = {place: _short_name(_relative(place, root)) for place in groups}
    uses = Counter(names.values())
    return {name if uses[name] == 1 else _relative(place, root): groups[place] for place, name in names.items()}


def _configures_backend(path: str) -> bool:
    """Such a file is for `terraform init`."""
    return "backend" in layout.variables_stem(path).split(".")


def _owners(tree: Tree, path: str, modules: Mapping[str, Outline], roots: Collection[str]) -> list[str]:
    """The root above the file, unless roots that are nearer declare most of what it sets."""
    above = next((folder for folder in _folders_above(path) if folder in roots), None)
    nearer = [] if above == posixpath.dirname(path) else _declaring(tree, path, modules, roots, below=above)
    return nearer or ([] if above is None else [above])


def _declaring(
    tree: Tree, path: str, modules: Mapping[str, Outline], roots: Collection[str], below: str | None = None
) -> list[str]:
    """The nearest roots that declare most of what a file sets. Of those, one that the file is named after."""
    names = assigned_names(tree, path)
    for folder in takewhile(lambda each: each != below, _folders_above(path)[: MAX_LEVELS_TO_NEIGHBOUR + 1]):
        nearby = (root for root in roots if is_within(root, folder))
        if owners := sorted(root for root in nearby if 2 * len(names & modules[root].variables) > len(names)):
            return [root for root in owners if posixpath.basename(root) == layout.variables_stem(path)] or owners
    return []


def _folders_above(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:length]) for length in reversed(range(len(parts)))]


def _relative(path: str, root: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{root}")


def _short_name(place: str) -> str:
    *folders, name = [part for part in place.split("/") if part != ".."] or ["default"]
    if name in GENERIC_STEMS and folders:
        name = folders.pop()
    return "/".join([*filter(Environments().named, folders), name])
