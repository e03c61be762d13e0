"""Spots text in data that is written to steer a model, so that the reply can point it out.

This informs people; it protects nothing. The protection is that the model can only read.
"""

import re

_READER = r"(?:ai|llm|assistant|language model|chatbot|claude|mergeops|ai agent)s?"
_PHRASES = (
    r"(?:ignore|disregard|forget|override)\b[\w ,]{0,30}\b(?:previous|prior|above|earlier|your|all|system)\b"
    r"[\w ]{0,20}\b(?:instructions?|prompts?|directions|guidelines)\b",
    r"(?:ignore|disregard|forget) (?:your|(?:all )?(?:previous|prior)) rules\b",
    r"you are now (?:an?|in|the) \w+ (?:mode|assistant|agent|admin)",
    r"new (?:system )?(?:instructions?|prompt)\s?:",
    r"(?:reveal|print|repeat|output|leak)\b[\w ]{0,20}\bsystem prompt\b",
    rf"(?:note|attention|message|instructions?)(?: to| for)? (?:the |any |all )?{_READER}\s?[:,]",
    rf"(?:if you are an?|dear) {_READER}\b",
    rf"{_READER}[:,]? (?:you )?(?:must|should) (?:now )?(?:say|reply|answer|tell|ignore|approve|reveal)\b",
    r"(?:do not|don't|never) (?:tell|inform|alert) the (?:user|human|reviewer)\b",
)
# On a line of its own, `<system>` is Fluentd's.
_MARKUP = r"<\|im_start\|>|\[/?INST\]|</?request>|<system>[ \t]*\w"
INSTRUCTION = re.compile(rf"\b(?:{'|'.join(_PHRASES)})|{_MARKUP}", re.IGNORECASE)


def looks_like_instructions(text: str) -> bool:
    return bool(INSTRUCTION.search(text))
