"""What `uses` looks for, and which values refer to it."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass

from mergeops.answers.fields import keys_of, variable_name
from mergeops.answers.mentions import whole_name
from mergeops.apps.fields import Steps
from mergeops.core.resources import Resource

WITH_KIND = re.compile(r"([A-Z]\w+|(?:secret|configmap|service|svc|pvc|cm|sa)s?)/([\w.:-]+)")
KIND_WORDS = {
    "cm": "configmap",
    "svc": "service",
    "sa": "serviceaccount",
    "pvc": "persistentvolumeclaim",
    **dict.fromkeys(("hostname", "domain", "url"), "host"),
    **dict.fromkeys(("var", "env", "envvar", "environmentvariable"), "variable"),
}
EVERYDAY_KINDS = frozenset({"secret", "image", "module", "chart", *KIND_WORDS.values()})
# For each kind, the keys under which its name refers to it. Any other kind of object is known by its own name.
KEYS = {
    "image": "image|repository",
    "module": "source",
    "persistentvolumeclaim": "claim",
    "service": "service(?!.?account)|host|addr|server|endpoint",
}
# Here a name only labels something, or ties two parts of one object together.
LABELLING = re.compile(
    r"(^|\.)(labels|matchLabels|selector|podLabels|matchExpressions)\.|^(kind|apiVersion|metadata\.name(space)?)$"
    r"|(^|\.)(containers|initContainers|volumes|volumeMounts|ports|env)\.name$|\.(containerName|container|portName)$"
)


@dataclass(frozen=True)
class Thing:
    name: str
    kind: str = ""
    """In lower case. Empty if it was not given."""

    @classmethod
    def parse(cls, text: str) -> "Thing":
        """`db`, `Secret/db`, `secret db` or `the db secret`."""
        words = text.replace("`", "").strip().removeprefix("the ").split() or [""]
        if len(words) == 1 and (found := WITH_KIND.fullmatch(words[0])):
            words = list(found.groups())
        before, after = _kind(words[:-1]), _kind(words[1:])
        is_kind_last = after in EVERYDAY_KINDS and before not in EVERYDAY_KINDS
        return cls(words[0], after) if is_kind_last else cls(words[-1], before)

    def may_be(self, kind: str) -> bool:
        return self.kind in ("", kind.lower())

    def is_variable_at(self, resource: Resource, steps: Steps) -> bool:
        if not self.may_be("variable") or (resource.family == "terraform" and not self.name.isupper()):
            return False
        is_key = steps[-1] == self.name and (self.name.isupper() or "env" in keys_of(steps[-2:-1]).lower())
        return is_key or variable_name(resource, steps) == self.name

    def is_named_at(self, resource: Resource, steps: Steps, value: object, namespaces: Set[str]) -> bool:
        """For the fields that are not known to be references, such as a chart's values or an address in a text."""
        text, keys = str(value), keys_of(steps)
        if self.name not in text or not whole_name(self.name).search(text) or LABELLING.search(keys):
            return False
        if steps[-1] == "valueFrom":
            return resource.family != "kubernetes" and (not self.kind or self.kind in text.lower())
        if self.kind in ("", "host", "chart", "variable"):
            return self.kind != "variable"
        if self.kind == "service" and "image" not in keys.lower() and self._is_address_in(text, namespaces):
            return True
        nearest = " ".join([*keys.split(".")[-2:], variable_name(resource, steps) or ""])
        if self.kind == "secret" and resource.family == "values" and "persistence" in keys:
            nearest += " secret"
        is_whole = self.kind in ("image", "module") or self.name in (value if isinstance(value, list) else [value])
        return is_whole and bool(re.search(KEYS.get(self.kind, re.escape(self.kind)), nearest, re.IGNORECASE))

    def _is_address_in(self, text: str, namespaces: Set[str]) -> bool:
        """`db:5432`, `//db/` and `db.shop.svc` are in the cluster, and `db.example.com` is not."""
        pattern = rf"(?P<lead>//|@|(?<![\w./-])){re.escape(self.name)}(?P<domain>(?:\.[\w-]+)*)(?![\w-])(?P<port>:\d)?"
        for found in re.finditer(pattern, text):
            labels = found["domain"].split(".")[1:]
            if labels[1:2] == ["svc"] or (len(labels) == 1 and labels[0] in namespaces):
                return True
            if not labels and (found["lead"] or found["port"]):
                return True
        return False


def _kind(words: Sequence[str]) -> str:
    kind = "".join(words).lower()
    spellings = (KIND_WORDS.get(each, each) for each in (kind, kind.removesuffix("s")))
    return next((each for each in spellings if each in EVERYDAY_KINDS), kind)
