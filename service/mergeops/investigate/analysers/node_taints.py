"""A pod that does not tolerate a taint of any node that it could use."""

from collections.abc import Iterator

from mergeops.investigate import facts
from mergeops.investigate.cause import Cause, blame_template
from mergeops.investigate.clues.scheduling import PART, unscheduled
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.wording import some
from mergeops.kube.objects import Object, each_at, title_of
from mergeops.kube.pods import spell_taint

CORDON = "node.kubernetes.io/unschedulable"


def analyse(signals: Signals) -> Iterator[Cause]:
    for each in unscheduled(signals):
        barred = [(node, _untolerated(each.pod, node)) for node in each.nodes or ()]
        if not barred or not all(taints for _, taints in barred):
            continue
        # The control plane's own taint is the least likely to be the news.
        node, taints = min(barred, key=lambda pair: ("node-role" in pair[1][0]["key"], len(pair[1])))
        problem = f"has the taint {some(map(spell_taint, taints))}, which they do not tolerate"
        if any(taint["key"] == CORDON for taint in taints):
            problem = "is cordoned"
        others = " The other nodes that they could use are tainted too." if len(barred) > 1 else ""
        yield Cause(
            "unschedulable",
            each.workload.title,
            f"{each.opening} {title_of(node)} {problem}.{others}",
            [each.fact, facts.field(node, "spec", "taints")],
            blame_template(each.workload, each.pod, ("tolerations",)),
            part=PART,
        )


def _untolerated(pod: Object, node: Object) -> list[Object]:
    taints = (each for each in each_at(node, "spec", "taints") if each["effect"] != "PreferNoSchedule")
    return [
        taint for taint in taints if not any(_tolerates(each, taint) for each in each_at(pod, "spec", "tolerations"))
    ]


def _tolerates(toleration: Object, taint: Object) -> bool:
    is_same = all(toleration.get(key) in (None, "", taint[key]) for key in ("key", "effect"))
    return is_same and (toleration.get("operator") == "Exists" or toleration.get("value", "") == taint.get("value", ""))
