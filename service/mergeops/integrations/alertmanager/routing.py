"""Alertmanager's routing tree, receivers and inhibitions. Of a receiver, only its name and kinds are kept."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import yaml

from mergeops.core.errors import InputError
from mergeops.integrations.alertmanager.matchers import Labels, Matcher, all_match, parse_matcher

DEFAULTS = {"receiver": "", "group_by": [], "group_wait": "30s", "group_interval": "5m", "repeat_interval": "4h"}

Section = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class AlertRoute:
    place: str
    """`root`, or such as `2.1` for the first child of the root's second child."""
    matchers: list[Matcher]
    above: list[Matcher]
    """Those of its ancestors."""
    settings: Section
    """Its own or inherited, with the keys of DEFAULTS."""
    continues: bool
    muted_during: list[str]
    active_during: list[str]
    """Time intervals are not inherited."""
    children: "list[AlertRoute]"

    @property
    def receiver(self) -> str:
        return str(self.settings["receiver"])

    @property
    def conditions(self) -> list[Matcher]:
        return [*self.above, *self.matchers]

    def match(self, labels: Labels) -> "list[AlertRoute]":
        """Depth first. A route takes an alert itself only if none of its children does."""
        if not all_match(self.matchers, labels):
            return []
        found: list[AlertRoute] = []
        for child in self.children:
            found += (taken := child.match(labels))
            if taken and not child.continues:
                break
        return found or [self]

    def walk(self) -> "Iterator[AlertRoute]":
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True)
class Inhibition:
    source: list[Matcher]
    target: list[Matcher]
    equal: list[str]

    def mutes(self, source: Labels, target: Labels) -> bool:
        """Two alerts that each match both sides leave one another alone."""
        is_mutual = all_match(self.source, target) and all_match(self.target, source)
        is_alike = all(source.get(name, "") == target.get(name, "") for name in self.equal)
        return all_match(self.source, source) and all_match(self.target, target) and is_alike and not is_mutual


@dataclass(frozen=True)
class Routing:
    root: AlertRoute
    receivers: Mapping[str, list[str]]
    """The kinds of each one's integrations, such as `slack`. With none, it notifies nobody."""
    inhibitions: list[Inhibition]

    def receivers_of(self, labels: Labels) -> list[str]:
        return list(dict.fromkeys(each.receiver for each in self.root.match(labels)))

    def reaches_anybody(self, labels: Labels) -> bool:
        return any(self.receivers[each] for each in self.receivers_of(labels))

    def described(self, receiver: str) -> str:
        return f"{receiver} ({', '.join(self.receivers[receiver]) or 'notifies nobody'})"


def parse_routing(text: str) -> Routing:
    """From the configuration as Alertmanager's status gives it: checked, and with one matcher to an entry."""
    try:
        config = yaml.load(text, yaml.CBaseLoader)
        return Routing(
            _route(config["route"], "root", [], DEFAULTS),
            {each["name"]: _kinds(each) for each in config["receivers"]},
            [
                Inhibition(_matchers(each, "source_"), _matchers(each, "target_"), each.get("equal", []))
                for each in config.get("inhibit_rules", ())
            ],
        )
    except (yaml.YAMLError, KeyError, TypeError, AttributeError):
        # A parser's message may quote the text, and so an address.
        raise InputError("Alertmanager's status holds no routing tree that can be read.") from None


def _route(written: Section, place: str, above: list[Matcher], inherited: Section) -> AlertRoute:
    matchers, settings = _matchers(written), {key: written.get(key) or inherited[key] for key in DEFAULTS}
    children = [
        _route(each, f"{place}.{number}".removeprefix("root."), [*above, *matchers], settings)
        for number, each in enumerate(written.get("routes", ()), 1)
    ]
    muted, active = (written.get(f"{each}_time_intervals", []) for each in ("mute", "active"))
    return AlertRoute(place, matchers, above, settings, written.get("continue") == "true", muted, active, children)


def _matchers(written: Section, side: str = "") -> list[Matcher]:
    return [
        *(Matcher(name, "=", value) for name, value in written.get(f"{side}match", {}).items()),
        *(Matcher(name, "=~", value) for name, value in written.get(f"{side}match_re", {}).items()),
        *map(parse_matcher, written.get(f"{side}matchers", ())),
    ]


def _kinds(receiver: Section) -> list[str]:
    return [key.removesuffix("_configs") for key, value in receiver.items() if key.endswith("_configs") and value]
