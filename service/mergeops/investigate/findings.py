"""Turns a cause into what people see. Everything that was read is redacted here, on its way out."""

import yaml

from mergeops.apps.display import shown
from mergeops.core.evidence import EvidenceRef
from mergeops.core.resources import Resource
from mergeops.core.text import shortened
from mergeops.investigate.facts import Fact
from mergeops.investigate.folding import Folded
from mergeops.investigate.result import Finding
from mergeops.kube.objects import Object
from mergeops.secrets.redactor import Redactor

MAX_EVIDENCE = 8
MAX_MESSAGE_CHARS = 1000


def finding(folded: Folded, cluster: str, redactor: Redactor) -> Finding:
    cause, causes = folded.cause, (folded.cause, *folded.symptoms)
    evidence = [_of_fact(each, cluster, redactor) for each in cause.all_facts]
    if log := next((each.log for each in causes if each.log and each.log.text.strip()), None):
        evidence.append(EvidenceRef.record("log", f"{cluster}: {log.source}", log.text, redactor))
    evidence += (_of_event(each, cluster, redactor) for each in cause.events[:2])
    evidence += (_of_fact(each.facts[0], cluster, redactor) for each in folded.effects[:MAX_EVIDENCE])
    message = redactor.text(folded.message)
    return Finding(
        rule=cause.rule,
        severity=cause.severity,
        message=shortened(message, MAX_MESSAGE_CHARS),
        evidence=list({each.id: each for each in evidence}.values())[:MAX_EVIDENCE],
    )


def _of_fact(fact: Fact, cluster: str, redactor: Redactor) -> EvidenceRef:
    text = f"{fact.claim}."
    if fact.seen is not None:
        value = shown(Resource("kubernetes", fact.query.kind, fact.query.name, {}), fact.steps, fact.seen, redactor)
        written = yaml.safe_dump(value, sort_keys=False, allow_unicode=True, width=1000).removesuffix("...\n")
        text = f"{fact.claim}:\n{written.strip()}"
    return EvidenceRef.record("object", f"{cluster}: {fact.query}", text, redactor)


def _of_event(event: Object, cluster: str, redactor: Redactor) -> EvidenceRef:
    about = event["involvedObject"]
    source = f"{cluster}: Events of {about['kind']}/{about['name']} in {event['metadata']['namespace']}"
    return EvidenceRef.record("event", source, f"{event.get('reason')}: {event.get('message')}", redactor)
