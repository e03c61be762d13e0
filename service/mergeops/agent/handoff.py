"""What the next operator starts from."""

from mergeops.agent.citations import CheckedText
from mergeops.agent.prompt import data_block
from mergeops.agent.transcript import Transcript, proposed_in
from mergeops.contracts.output import Output
from mergeops.plans.ops import parse_action
from mergeops.secrets.redactor import Redactor
from mergeops.store.conversations import Handoff, Turn


def handoff_turn(
    handoff: Handoff, findings: CheckedText, last: Turn, transcript: Transcript, redactor: Redactor
) -> Turn:
    """`last` holds the results of the calls that were made beside the handoff, which no model has seen."""
    turns = [*transcript.turns, last]
    handoff = Handoff(to=handoff.to, request=redactor.text(handoff.request), findings=findings.text)
    evidence = Output(redactor, "Read again what you need.")
    # What the findings cite goes first, so that it is never what gets cut.
    for each in {each.id: each for each in (*findings.evidence, *(e for t in turns for e in t.evidence))}.values():
        evidence.cited(each)
    steps = [*transcript.handoffs, handoff]
    notes = [
        f"To {each.to}: {each.request}" + (f"\nFindings:\n{each.findings}" if each.findings else "") for each in steps
    ]
    proposed = "\n".join(parse_action(each).describe() for each in proposed_in(turns))
    unavailable = "\n".join(dict.fromkeys(system for turn in turns for system in turn.unavailable))
    sections = {
        "handoffs so far; the last is to you": "\n\n".join(notes),
        "evidence so far, which you may cite": evidence.text if evidence.recorded else "",
        "already proposed, and part of the plan": redactor.text(proposed),
        "systems that are down": unavailable,
    }
    blocks = [data_block(about, text) for about, text in sections.items() if text]
    content = [{"type": "text", "text": "\n\n".join([transcript.turns[0].text, *blocks])}]
    return last.model_copy(update={"content": content, "reads": [], "handoff": handoff})
