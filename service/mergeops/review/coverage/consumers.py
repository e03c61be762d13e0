"""Finds the consumers of a rendered file that no target stands for. Its rendering is then not the whole story."""

import posixpath
import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from mergeops.apps.catalog.declarations import deploys_from_its_generators, path_patterns, reshaping_patterns
from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.diff import diff_values
from mergeops.apps.fields import spell
from mergeops.apps.globs import Matcher, glob
from mergeops.apps.hcl.file_names import VARIABLES, is_configuration
from mergeops.apps.targets import TerraformRoot
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError
from mergeops.repo.snapshot import is_within
from mergeops.review.coverage.files import PROSE
from mergeops.review.coverage.targets import unseen_in
from mergeops.review.result import NotReviewed

WORD_OR_QUOTED = re.compile(rb'"(?:[^"\\\n]|\\.)*"|(?:#|//).*|[^\s"]+')
BRANCH = re.compile(rb"\{\{-?\s*(if|with|range|define)\b")
# What these fields of a declaration do is seen in its target's rendering.
RENDERED_FIELDS = {("spec", "source"), ("spec", "sources"), ("spec", "destination"), ("metadata", "name")}


class Consumers:
    def __init__(self, comparison: Comparison, planned: Collection[TargetChange] = ()) -> None:
        self._comparison, self._head, self._planned = comparison, comparison.head, planned

    def unknown(self) -> Iterator[NotReviewed]:
        for target in self._comparison.targets:
            yield from self._other_tools(target)
        for path in sorted({path for target in self._comparison.targets for path in target.paths}):
            yield from self._application_sets(path)
            yield from self._symlinks(path)
            yield from self._without_visible_effect(path)
        yield from self._unrendered_declarations()

    def _other_tools(self, target: TargetChange) -> Iterator[NotReviewed]:
        catalog = self._head if target.after else self._comparison.base
        if tool := catalog.wrapping_tool(target.target):
            reason = (
                f"It seems to be deployed through {tool}, which mergeops cannot run, so it was rendered without "
                "the values given there. Check that tool's own diff or plan."
            )
            # Which environments the tool deploys it to is not known.
            yield from (each.model_copy(update={"environments": []}) for each in unseen_in(target, reason))

    def _application_sets(self, path: str) -> Iterator[NotReviewed]:
        """An inferred target stands for an unexpanded set, unless the set renders its folder in a way of its own."""
        readers = [each.after for each in self._comparison.targets if each.after and path in each.paths]
        declared = {
            folder for each in readers if each.controller and (folder := self._folders.get(each.key)) is not None
        }
        declared -= {self._folders[each.key] or "" for each in readers if each.inferred_from}
        for name, folders, reshaped in self._unexpanded_sets:
            if any(each(path) for each in reshaped) or any(each(folder) for each in folders for folder in declared):
                reason = (
                    f"The ApplicationSet {name} was not expanded, and may deploy it elsewhere or with other values. "
                    "List those apps under `apps` in the config."
                )
                yield NotReviewed(path=path, reason=reason)

    def _symlinks(self, path: str) -> Iterator[NotReviewed]:
        """A link that no target reads may put the file in an environment of its own."""
        for link, real in self._links.items():
            if is_within(path, real) and not self._is_followed(link, path) and not PROSE.search(path):
                reason = f"The symlink {link} leads to it, and no app that was found reads that. List one under `apps`."
                yield NotReviewed(path=path, reason=reason)

    def _is_followed(self, link: str, path: str) -> bool:
        if link in self._head.claimed or self._head.layout.is_not_deployed(f"{link}/"):
            return True
        readers = (each.after for each in self._comparison.targets if each.after and path in each.paths)
        beside = posixpath.dirname(link)
        return any(posixpath.dirname(one) == beside for each in readers for one in self._head.inputs(each))

    def _without_visible_effect(self, path: str) -> Iterator[NotReviewed]:
        """Where mergeops only guesses how a file is used, finding no effect proves nothing."""
        readers = [each for each in self._comparison.targets if path in each.paths]
        if any(each.changes or each.now.error or each.now.gaps or not each.target.inferred_from for each in readers):
            return
        if not (readers := [each for each in readers if each not in self._planned]):
            return
        roots = [source for each in readers for source in each.target.sources if isinstance(source, TerraformRoot)]
        if "/templates/" in f"/{path}" and not roots and self._has_hidden_branches(path):
            reason = (
                "It changes nothing that renders with this repository's values, so what it does with others is "
                "unknown. Add a values file that turns it on."
            )
        elif roots and path.endswith(VARIABLES) and not any(is_within(path, each.directory) for each in roots):
            if self._is_only_reformatted(path):
                return
            reason = "It changes nothing in the Terraform root that it seems to be for. Run a plan where it is used."
        elif roots and not path.endswith(VARIABLES) and not is_configuration(path):
            reason = "Terraform reads it, but only a run could tell the effect. Run a plan."
        else:
            return
        yield NotReviewed(path=path, reason=reason, environments=sorted({each.target.environment for each in readers}))

    def _is_only_reformatted(self, path: str) -> bool:
        """Whether the two sides have the same words and quoted texts, in the same order."""
        trees = (self._comparison.base.tree, self._head.tree)
        if not all(path in each.files and b"<<" not in each.content(path) for each in trees):
            return False  # In a heredoc, spaces count.
        before, after = (WORD_OR_QUOTED.findall(each.content(path)) for each in trees)
        return before == after

    def _has_hidden_branches(self, path: str) -> bool:
        """Whether a template, unless it was merely renamed, has parts that other values could turn on."""
        trees = (self._comparison.base.tree, self._head.tree)
        if PROSE.search(path) or not (sides := [each for each in trees if path in each.files]):
            return False
        if len(sides) == 1:
            other = trees[sides[0] is trees[0]]
            moved = (other.files[each].blob for each in self._comparison.paths if each in other.files)
            if sides[0].files[path].blob in moved:
                return False
        return any(BRANCH.search(each.content(path)) for each in sides)

    def _unrendered_declarations(self) -> Iterator[NotReviewed]:
        """An Application that is generated from a file, or that no target holds, is in no rendering to be judged."""
        base, head, changed = self._comparison.base, self._head, set(self._comparison.paths)
        earlier = {each.target.key: each.declaration for each in base.nodes}
        for node in head.nodes:
            old, new, home = earlier.get(node.target.key), node.declaration, node.target.home
            if old and new and home in changed and home not in head.claimed:
                differences = diff_values(old.body, new.body)
                fields = [each.steps for each in differences if each.steps[:2] not in RENDERED_FIELDS]
                if fields:
                    reason = f"It changes `{spell(fields[0])}` of {new.kind}/{new.name}, which no rule judged. Read it."
                    yield NotReviewed(path=home, reason=reason)

    @cached_property
    def _folders(self) -> dict[tuple[str, ...], str | None]:
        return {each.target.key: each.folder for each in self._head.nodes}

    @cached_property
    def _unexpanded_sets(self) -> list[tuple[str, list[Matcher], list[Matcher]]]:
        """Each one's name, the folders that it may deploy, and the files that it may render in a way of its own."""
        sets = (
            each.declaration
            for each in self._head.nodes
            if each.declaration
            if not (
                each.target.sources
                and each.target.sources[0].when_fetched
                and deploys_from_its_generators(each.declaration)
            )
        )
        patterns = {
            (each.name, tuple(path_patterns(each)), tuple(reshaping_patterns(each)))
            for each in sets
            if each.kind == "ApplicationSet"
        }
        return [(name, [*map(glob, folders)], [*map(glob, files)]) for name, folders, files in sorted(patterns)]

    @cached_property
    def _links(self) -> dict[str, str]:
        tree, links = self._head.tree, {}
        for link in sorted(tree.links):
            with suppress(InputError):
                links[link] = tree.resolve(link)
        return {link: real for link, real in links.items() if real}
