"""Starts "Why is NAME failing?" from an investigation, and holds what a model adds to the same check."""

import anyio

from mergeops.agent.outcome import withhold_proposal
from mergeops.agent.recheck import unconfirmed
from mergeops.agent.transcript import Transcript
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.evidence import Answer
from mergeops.flows.services import Services
from mergeops.investigate.graph import investigate
from mergeops.investigate.locate import AmbiguousError, locate
from mergeops.investigate.result import Investigation

ADDED_CLAIM_FAILED = "A live read that the model's answer rests on could not be confirmed."


def first_look(
    services: Services, key: str, name: str, place: str | None, workspace: Workspace
) -> tuple[Investigation | None, list[str]]:
    """With notes for the answer. None if the question is about something else, such as a pipeline."""

    def look() -> str:
        live, catalog = workspace.live, workspace.catalog
        subject = locate(live, catalog, name, place)
        return anyio.run(investigate, subject, live, catalog, services.redactor).model_dump_json()

    try:
        return Investigation.model_validate_json(services.effects.remember(f"{key}/investigation", key, look)), []
    except MergeopsError as error:
        is_no_workload = isinstance(error, InputError) and not isinstance(error, AmbiguousError)
        return None, [] if is_no_workload else [f"I did not investigate {name}. {error}"]


def briefing_alone(found: Investigation, workspace: Workspace) -> Answer:
    return Answer(
        status="no_signal" if found.status == "unknown" else "answered",
        answer=found.summary,
        commit=workspace.main.commit,
        evidence=found.evidence,
        investigation=found.model_dump(mode="json"),
    )


async def rechecked(answer: Answer, found: Investigation, transcript: Transcript, workspace: Workspace) -> Answer:
    """Nothing that the model says reaches the investigation, except to lower its confidence."""
    # The opening turn's evidence is the investigation's own.
    own = {each.id for each in transcript.turns[0].evidence}
    problems = await unconfirmed([each for each in answer.evidence if each.id not in own], transcript, workspace)
    for evidence_id, problem in problems.items():
        answer.answer = answer.answer.replace(f"[{evidence_id}]", f"[{evidence_id}] (unconfirmed)")
        answer.notes.append(f"{evidence_id} is unconfirmed: {problem}.")
    if problems and found.root_cause:
        found = found.doubted(ADDED_CLAIM_FAILED)
    if problems or found.doubt:
        withhold_proposal(answer)
    answer.investigation = found.model_dump(mode="json")
    return answer
