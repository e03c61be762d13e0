"""Groups a root's tfvars files into variants, each of which is one run of Terraform, and names them."""

import posixpath
from collections import Counter, defaultdict

from mergeops.apps.hcl import file_names
from mergeops.core.environments import Environments
from mergeops.integrations.terraform.render.variants import is_layered_under, is_named_after, is_shared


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
