"""One target as a question sees it: what it deploys, what went into that, and what could not be read."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from mergeops.answers.files import Files
from mergeops.answers.parts import resources_of_part
from mergeops.answers.results import Result, Unread, place_name
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.declarations import is_release
from mergeops.apps.display import secrets_in
from mergeops.apps.render.rendered import CONTENT_HASH, Rendered
from mergeops.apps.targets import NO_ENVIRONMENT, OpaqueSource, Target
from mergeops.core.caching import cached_property
from mergeops.core.environments import words_of
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, dig
from mergeops.secrets.redactor import Redactor

MAX_REASON_CHARS = 400
# A review's way to say that values stand in for a chart.
REVIEWS_WORDS = " Only its values were judged."


@dataclass(frozen=True, eq=False)
class Deployed:
    catalog: Catalog
    target: Target
    environments: frozenset[str]
    """The names of all of the repository's."""
    part: str | None = None
    """The workload or the release that was asked about, if not the whole app."""

    @cached_property
    def rendered(self) -> Rendered:
        if not self.part:
            return self.whole
        resources = resources_of_part(self.whole, self.part, self.neutral)
        others = {each.name for each in self.whole.resources if each.family == "values" and each not in resources}
        gaps = [gap for gap in self.whole.gaps if gap.release not in others]
        return replace(self.whole, resources=resources, gaps=gaps)

    @cached_property
    def whole(self) -> Rendered:
        """With what is written over a missing base, in place of that base's objects."""
        overrides = [each for each in self._all_settings if is_override(each)]
        return replace(self._as_rendered, resources=[*self._as_rendered.resources, *overrides])

    @cached_property
    def _as_rendered(self) -> Rendered:
        """A target that is pinned to a tag or a commit runs what that revision has, if it can be had."""
        if self.target.pin and self.target.pin.is_fixed:
            at_pin = self.catalog.rendered(self.target.at_pin)
            if not any(gap.is_pin for gap in at_pin.gaps):
                return at_pin
        return self.catalog.rendered(self.target)

    @cached_property
    def objects(self) -> list[Resource]:
        """What is deployed. The values and the version of a chart that was not rendered stand in for its objects."""
        return [self._without_values(each) for each in self.rendered.resources]

    @cached_property
    def settings(self) -> list[Resource]:
        """What went into the objects and is not among them: charts, their values, and Terraform's variables."""
        standing_in = {each.identity for each in self.whole.resources}
        installers = {self.rendered.installed_by.get(each.identity) for each in self.rendered.resources}
        others = {
            name
            for each in self.whole.resources
            if is_release(each.body) and each not in self.rendered.resources and each.identity not in installers
            for name in (each.name, dig(each.body, "spec", "releaseName"), f"{each.namespace}-{each.name}")
        }
        return [each for each in self._all_settings if each.identity not in standing_in and each.name not in others]

    @cached_property
    def secrets(self) -> set[str]:
        in_values = self.catalog.secrets_in_values([self.target]) | self.rendered.secrets
        return in_values.union(secrets_in([*self.whole.resources, *self._all_settings]))

    @cached_property
    def redactor(self) -> Redactor:
        return self.catalog.tree.snapshot.redactor.also(self.secrets)

    @cached_property
    def files(self) -> Files:
        return Files(self.catalog, self.target, self.environments)

    @property
    def place(self) -> str:
        return place_name(self.target.environment, self.target.cluster)

    @property
    def unread(self) -> list[Unread]:
        return self._about([self.rendered.error, *(gap.reason for gap in self.rendered.omissions)])

    @property
    def assumed(self) -> list[Unread]:
        """A reason's further sentences are advice for a reviewer."""
        return self._about(gap.reason.partition(". ")[0] for gap in self.rendered.gaps if gap.is_assumption)

    @cached_property
    def hidden_versions(self) -> str | None:
        """Why the versions that run may not be those in its files."""
        sources = (each for each in self.target.sources if isinstance(each, OpaqueSource) and each.hides_versions)
        reasons = {each.reason for each in sources} & {gap.reason for gap in self.rendered.gaps}
        return self._about([min(reasons).partition(". ")[0]])[0].reason if reasons else None

    def is_comparable_to(self, other: "Deployed") -> bool:
        """False if a chart, a module or a base was rendered for one, and could not be had for the other."""
        return not (self._has_what_is_missing_in(other) or other._has_what_is_missing_in(self))

    def counterpart(self, resource: Resource) -> Resource | None:
        """Of a resource from another rendering of the target."""
        found = next((each for each in self.objects if each.identity == resource.identity), None)
        return found or next((each for each in self.settings if each.identity == resource.identity), None)

    def neutral(self, text: str) -> str:
        """Take the name of its environment and cluster out of a text: `api-staging` and `api-prod` both give `api`."""
        return self._own_names.sub("", CONTENT_HASH.sub("", text))

    @cached_property
    def _all_settings(self) -> list[Resource]:
        found: list[Resource] = []
        for work_out in self._as_rendered.settings:
            with suppress(InputError):  # Rendering has reported a file that is broken.
                found += work_out()
        return found

    def _has_what_is_missing_in(self, other: "Deployed") -> bool:
        ours, gaps = self.rendered, other.rendered.omissions
        releases = set(map(self.neutral, ours.releases - {gap.release for gap in ours.omissions}))
        addresses = {each.address for each in ours.fetched}
        return any(
            (gap.release and other.neutral(gap.release) in releases) or (gap.remote and gap.remote.address in addresses)
            for gap in gaps
        )

    def _about(self, reasons: Iterable[str | None]) -> list[Unread]:
        reworded = (
            each.replace(REVIEWS_WORDS, "").replace("the PR's", "this commit's").removesuffix(".")
            for each in reasons
            if each
        )
        return [
            Unread(target=self.target.label, reason=self.redactor.one_line(f"{each}.", MAX_REASON_CHARS))
            for each in dict.fromkeys(reworded)
        ]

    @cached_property
    def _own_names(self) -> re.Pattern[str]:
        environments, environment = self.catalog.environments, self.target.environment
        names = {environment, self.target.cluster or environment}
        for word in (environment, *words_of(environment)):
            names.update(environments.spellings(environments.named(word) or ""))
        spelled = "|".join(map(re.escape, sorted(names - {NO_ENVIRONMENT}, key=len, reverse=True))) or "(?!)"
        return re.compile(
            rf"[-_.](?:{spelled})(?![a-z0-9])|(?<![a-z0-9])(?:{spelled})(?![a-z0-9])[-_.]?", re.IGNORECASE
        )

    def _without_values(self, resource: Resource) -> Resource:
        """A release's inline values would otherwise show twice: as they are written, and as they are merged."""
        if not is_release(resource.body) or resource.identity not in self.rendered.installed_by.values():
            return resource
        spec: dict[str, Any] = {key: each for key, each in dig(resource.body, "spec").items() if key != "values"}
        return replace(resource, body=resource.body | {"spec": spec})


def is_override(resource: Resource) -> bool:
    return resource.family == "values" and resource.kind != "HelmValues"


def deployed_all(catalog: Catalog, targets: Iterable[Target]) -> list[Deployed]:
    """Render them in parallel. Production comes last."""
    is_production = catalog.environments.says_production
    ordered = sorted(
        targets, key=lambda each: (each.app, is_production(each.environment), each.environment, each.label)
    )
    catalog.render_all(ordered)
    environments = frozenset(each.environment for each in catalog.targets) - {NO_ENVIRONMENT}
    return [Deployed(catalog, each, environments) for each in ordered]


def add_limits(result: Result, apps: Sequence[Deployed]) -> None:
    """What could not be read of some targets, and what was assumed."""
    result.unread += [each for app in apps for each in app.unread]
    result.assumed += [each for app in apps for each in app.assumed]
