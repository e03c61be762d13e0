"""A Service called `solr` gives every pod `SOLR_PORT=tcp://…`, which a program may take for its own setting."""

import re
from collections.abc import Iterator

from mergeops.core.resources import dig
from mergeops.investigate import facts
from mergeops.investigate.cause import INFERRED, Cause, blame_template
from mergeops.investigate.clues.exits import keeps_crashing, last_words, mentions, quoted
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.wording import who
from mergeops.kube.objects import each_at, name_of, title_of

# Then the program has understood the address.
TRIED_TO_CONNECT = re.compile(r"(?i)connect|refused|timed? ?out")


def analyse(signals: Signals) -> Iterator[Cause]:
    for workload, container in signals.failing_containers():
        if not container.is_crashing(signals.now) or container.pod["spec"].get("enableServiceLinks") is False:
            continue
        lines = [each for each in last_words(signals, container) if not TRIED_TO_CONNECT.search(each)]
        said, own = " ".join(lines), {each["name"] for each in each_at(container.spec, "env")}
        for service in signals.all("Service") if lines else ():
            variable, address = f"{name_of(service).upper().replace('-', '_')}_PORT", dig(service, "spec", "clusterIP")
            is_quoted = mentions(said, f"tcp://{address}") or mentions(said, variable)
            if is_quoted and address not in (None, "None") and variable not in own:
                yield Cause(
                    "service-link",
                    workload.title,
                    f"{who(workload, container)} crashes on the variable {variable}, which Kubernetes sets to a "
                    f"tcp:// address because {title_of(service)} exists and enableServiceLinks is on.{quoted(lines)}",
                    [keeps_crashing(container, signals.now), facts.field(service, "spec", "clusterIP")],
                    blame_template(workload, container.pod, ("enableServiceLinks",), False),
                    log=signals.log(container),
                    confidence=INFERRED,
                    part=container.name,
                )
