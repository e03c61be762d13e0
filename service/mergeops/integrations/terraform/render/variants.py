"""Works out which roots a tfvars file is for, and groups the files into variants: one for each run of Terraform."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import takewhile

from mergeops.apps.hcl import file_names
from mergeops.apps.tree import Tree, ancestors
from mergeops.core.environments import Environments
from mergeops.integrations.terraform.render.scan import Outline, assigned_names
from mergeops.repo.snapshot import is_within

MAX_LEVELS_TO_NEIGHBOUR = 3
# A file with one of these names holds what several roots have in common.
SHARED_STEMS = {"all", "base", "common", "default", "defaults", "global", "globals", "shared"}


def variant_files(
    tree: Tree, modules: Mapping[str, Outline], roots: Collection[str], taken: Collection[str]
) -> dict[str, list[str]]:
    """For each root, the tfvars files that have to be asked for, apart from those that another tool has `taken`."""
    paths = [path for path in tree.files if path not in taken and _has_to_be_asked_for(path, modules, roots)]
    found = defaultdict(list)
    own_files = defaultdict(list)
    for path in paths:
        if not is_shared(path):
            for root in _owners(tree, path, modules, roots):
                found[root].append(path)
                if is_named_after(path, root):
                    own_files[root].append(path)
    for path in filter(is_shared, paths):
        for root in _sharers(tree, path, modules, roots, own_files):
            found[root].append(path)
    return found


def is_shared(path: str) -> bool:
    return file_names.variables_stem(path).lstrip("_") in SHARED_STEMS


def is_named_after(path: str, root: str) -> bool:
    return file_names.variables_stem(path) == posixpath.basename(root)


def is_layered_under(path: str, own_file: str) -> bool:
    """Whether a file is a shared one that lies beside a root's own file, or in a folder above it."""
    return is_shared(path) and not is_shared(own_file) and is_within(own_file, posixpath.dirname(path))


def _has_to_be_asked_for(path: str, modules: Mapping[str, Outline], roots: Collection[str]) -> bool:
    if not path.endswith(file_names.VARIABLES) or _configures_backend(path):
        return False
    folder = posixpath.dirname(path)
    return folder not in modules or (folder in roots and not file_names.is_automatic(path))


def _configures_backend(path: str) -> bool:
    """Such a file is for `terraform init`."""
    return "backend" in file_names.variables_stem(path).split(".")


def _sharers(
    tree: Tree, path: str, modules: Mapping[str, Outline], roots: Collection[str], own_files: Mapping[str, list[str]]
) -> set[str]:
    """The roots that take a shared file. One that has files of its own elsewhere runs only where those are."""
    owners = _owners(tree, path, modules, roots)
    sharers = {root for root in owners if root not in own_files or is_within(path, root)}
    names = assigned_names(tree, path)
    for root, files in own_files.items():
        is_relevant = root in owners or not names or bool(names & modules[root].variables)
        if is_relevant and any(is_layered_under(path, own) for own in files):
            sharers.add(root)
    return sharers


def _owners(tree: Tree, path: str, modules: Mapping[str, Outline], roots: Collection[str]) -> list[str]:
    """The root above the file, unless roots that are nearer are named by it, or declare most of what it sets."""
    folder = posixpath.dirname(path)
    deploying = [root for root in roots if modules[root].deploys]
    above = next((each for each in ancestors(path) if each in roots), None)
    nearer = [] if above == folder else _nearest(tree, path, modules, roots, below=above)
    owners = nearer or ([] if above is None else [above])
    if not any(modules[root].deploys for root in owners):
        # A root that only declares variables checks the file. Another may be what uses it.
        owners = _nearest(tree, path, modules, deploying) or owners
    return [root for root in owners if root == folder or not modules[root].only_declares_variables]


def _nearest(
    tree: Tree, path: str, modules: Mapping[str, Outline], roots: Collection[str], below: str | None = None
) -> list[str]:
    """The nearest roots that a file is named after, or else those that declare most of what it sets."""
    names = assigned_names(tree, path)
    for folder in takewhile(lambda each: each != below, list(ancestors(path))[: MAX_LEVELS_TO_NEIGHBOUR + 1]):
        nearby = sorted(root for root in roots if is_within(root, folder))
        declaring = [root for root in nearby if 2 * len(names & modules[root].variables) > len(names)]
        named = [root for root in nearby if is_named_after(path, root)]
        if sure := [root for root in named if root in declaring]:
            return sure
        # The name may be chance, so the roots that fit the content better take the file too.
        likely = [root for root in named if not names or names & modules[root].variables]
        if likely or declaring:
            return likely + declaring
    return []


def named_variants(root: str, paths: list[str]) -> dict[str, list[str]]:
    """The files of each variant, in the order in which they are applied.

    The automatic files of one folder make one variant. A file that is named after the root makes one with the shared
    files around it. Every other file makes its own.
    """
    own_files = [path for path in paths if is_named_after(path, root)]
    layers = {path for path in paths if any(is_layered_under(path, own) for own in own_files)}
    groups = defaultdict(list)
    for path in in_order([path for path in paths if path not in layers]):
        groups[_place(path, root, paths)].append(path)
    for files in groups.values():
        if files[0] in own_files:
            shared = (path for path in layers if is_layered_under(path, files[0]))
            files[:0] = sorted(shared, key=lambda path: (path.count("/"), path))
    names = {place: _short_name(_relative(place, root)) for place in groups}
    uses = Counter(names.values())
    return {name if uses[name] == 1 else _relative(place, root): groups[place] for place, name in names.items()}


def in_order(var_files: list[str]) -> list[str]:
    """Terraform applies `terraform.tfvars` first, and the other automatic files by name."""
    return sorted(var_files, key=lambda path: (file_names.variables_stem(path) != "terraform", path))


def _place(path: str, root: str, paths: list[str]) -> str:
    """The part of a file's path that names its variant."""
    folder, stem = posixpath.dirname(path), file_names.variables_stem(path)
    if file_names.is_automatic(path):
        return posixpath.join(folder, "")
    is_repeated = any(
        file_names.variables_stem(other) == stem and posixpath.dirname(other) != folder for other in paths
    )
    if is_repeated and (is_named_after(path, root) or is_shared(path)) and not Environments().named(stem):
        return folder
    return posixpath.join(folder, stem)


def _relative(path: str, root: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{root}")


def _short_name(place: str) -> str:
    *folders, name = [part for part in place.split("/") if part != ".."] or ["default"]
    if name in file_names.GENERIC_STEMS and folders:
        name = folders.pop()
    return "/".join([*filter(Environments().named, folders), name])
