"""One target as a question sees it: what it deploys, what went into that, and what could not be read."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from mergeops.answers.files import Files
from mergeops.answers.results import Unread, place_name
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.declarations import is_release
from mergeops.apps.display import secrets_in
from mergeops.apps.render.rendered import CONTENT_HASH, Rendered
from mergeops.apps.targets import NO_ENVIRONMENT, Target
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

    @cached_property
    def rendered(self) -> Rendered:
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
        found: list[Resource] = []
        for work_out in self.rendered.settings:
            with suppress(InputError):  # Rendering has reported a file that is broken.
                found += work_out()
        standing_in = {each.identity for each in self.objects}
        return [each for each in found if each.identity not in standing_in]

    @cached_property
    def secrets(self) -> set[str]:
        in_values = self.catalog.secrets_in_values([self.target]) | self.rendered.secrets
        return in_values.union(secrets_in([*self.rendered.resources, *self.settings]))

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
        reasons = dict.fromkeys(filter(None, [self.rendered.error, *(gap.reason for gap in self.rendered.omissions)]))
        shown = (self.redactor.one_line(each.replace(REVIEWS_WORDS, ""), MAX_REASON_CHARS) for each in reasons)
        return [Unread(target=self.target.label, reason=each) for each in shown]

    def counterpart(self, resource: Resource) -> Resource | None:
        """Of a resource from another rendering of the target."""
        found = next((each for each in self.objects if each.identity == resource.identity), None)
        return found or next((each for each in self.settings if each.identity == resource.identity), None)

    def neutral(self, text: str) -> str:
        """Take the name of its environment and cluster out of a text: `api-staging` and `api-prod` both give `api`."""
        return self._own_names.sub("", CONTENT_HASH.sub("", text))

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


def deployed_all(catalog: Catalog, targets: Iterable[Target]) -> list[Deployed]:
    """Render them in parallel. Production comes last."""
    is_production = catalog.environments.says_production
    ordered = sorted(
        targets, key=lambda each: (each.app, is_production(each.environment), each.environment, each.label)
    )
    catalog.render_all(ordered)
    environments = frozenset(each.environment for each in catalog.targets) - {NO_ENVIRONMENT}
    return [Deployed(catalog, each, environments) for each in ordered]


def unread_of(apps: Sequence[Deployed]) -> list[Unread]:
    return [each for app in apps for each in app.unread]
