"""What the model has been shown for one question, which is all that its answer may rest on."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from mergeops.agent.prompt import COMPUTED_BLOCKS
from mergeops.agent.transcript import Transcript
from mergeops.contracts.tool import describe_call
from mergeops.core.evidence import EvidenceRef, Read
from mergeops.store.conversations import Turn

DATA_BLOCK = re.compile(r'<data about="([^"]*)">\n(.*?)\n</data>', re.DOTALL)
LIVE_READ = re.compile(r"^\[(ev-[0-9a-f]{8})\] ", re.MULTILINE)
# A file's lines and the headings above them count only when they are cited. A diff's lines lose their numbers.
NOT_COMPUTED = re.compile(r"^(?:\d+\| .*|== .*|[-+ ]\d+\| )", re.MULTILINE)
# Their examples hold made-up values.
GIVES_NO_FACTS = ("load_skill", "handoff")


@dataclass(frozen=True)
class Shown:
    reads: Sequence[Read] = ()
    evidence: Mapping[str, EvidenceRef] = field(default_factory=dict)
    computed: Mapping[str, str] = field(default_factory=dict)
    """What each tool call worked out or listed."""
    live_reads: Mapping[str, str] = field(default_factory=dict)
    """The whole text of each live read, of which its record keeps only an excerpt."""
    question: str = ""

    @classmethod
    def in_transcript(cls, transcript: Transcript) -> Self:
        computed, live_reads = dict[str, str](), dict[str, str]()
        for call, output in _outputs(transcript.turns):
            own, *reads = LIVE_READ.split(output)
            computed[call] = NOT_COMPUTED.sub("", own)
            live_reads |= zip(reads[::2], reads[1::2], strict=True)
        question = transcript.question
        return cls(transcript.thread_reads, transcript.evidence, computed, live_reads, question.query or question.text)


def _outputs(turns: Sequence[Turn]) -> Iterator[tuple[str, str]]:
    yield from ((about, text) for about, text in DATA_BLOCK.findall(turns[0].text) if about in COMPUTED_BLOCKS)
    blocks = [block for turn in turns for block in turn.content]
    calls = {each["id"]: each for each in blocks if each["type"] == "tool_use"}
    for result in (each for each in blocks if each["type"] == "tool_result" and not each["is_error"]):
        if (call := calls[result["tool_use_id"]])["name"] not in GIVES_NO_FACTS:
            yield describe_call(call["name"], call["input"]), result["content"]
