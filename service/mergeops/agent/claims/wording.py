"""Tells from its wording whether a sentence asserts something, denies it, or only gives advice."""

import re

NEGATION = re.compile(
    r"\b(?:not|no|never|neither|nor|none|nothing|without|cannot|rather than|instead of)\b|n['\u2019]t\b", re.I
)
_VERBS = (
    "add|adjust|ask|avoid|be|bear|beware|bump|change|check|compare|confirm|consider|consult|contact|coordinate"
    "|double-check|edit|ensure|feel free|give|increase|keep|leave|look|lower|make|merge|mind|monitor|open|plan|raise"
    "|reach out|read|reduce|remember|remove|restart|review|rotate|run|say|scale|see|set|take|talk|tell|test|treat|try"
    "|update|use|verify|wait|watch|do not|don't|let me"
)
_NO_VERBS = (
    "in|on|at|by|for|of|to|from|with|without|within|under|over|after|before|behind|during|inside|outside|through|per"
    "|if|when|while|once|since|because|and|but|so|yet|only|all|both|half|even|also|then|there|here"
    "|today|now|not|(?:un)?like"
)
# An imperative, what the reader may do, or a condition with something to do about it. What the reader has is a fact.
PROPOSAL = re.compile(
    rf"(?:^\W*|[,;:] )(?:(?:then|so|also|first|and|just) )*(?:{_VERBS})\b"
    r"(?! (?:is|are|\w+s are|(?<!look )(?:in(?! mind)|at|by|to))\b)"
    rf"|^(?!(?:{_NO_VERBS}|\w+(?:s|ed|ly))\b)[a-z]+ (?:an?|the|them|with)\b"
    r"|^\W*to \w|^\W*if .*(?:,.* to \w+\W*$|\b(?:can|could|may|might|place|start|first)\b)|^.*\?\W*$"
    r"|\byou\b(?! (?:are|have(?! to)|run|use|currently|\w+ould (?:see|get|find))\b|['\u2019][rv]e)|\bif you\b"
    r"|^\W*(?:`\w+ |(?:add|sett|enabl|disabl|turn|switch|chang|us|runn|remov)ing\b).*\bwould\b"
    r"|\b(?:please|recommend\w*|suggest|worth|sensible|advisable|prudent)\b"
    r"|\b(?:best|wise|idea|sense|happy|safer|needs?) to\b",
    re.IGNORECASE,
)
# These give advice as often as they soften a fact, as in "the issuer should be `acme`".
ADVICE = re.compile(rf"{PROPOSAL.pattern}|\b(?:should|would)\b", re.IGNORECASE)
# What follows "you should know that" is no proposal.
PREAMBLE = re.compile(r"^[\w ']*\b(?:know|note|noting|aware|in mind|remember)(?: that\b|:)", re.IGNORECASE)
# What the model says about its own knowledge, or about how git relates to what runs.
CAVEAT = re.compile(
    r"\b(?:I|may|might|could|unknown|unclear|unconfirmed|can differ|not necessarily|no playbook|hope)\b"
    r"|(?:not|n't) (?:been )?(?:checked|verified|confirmed|looked at)\b"
    r"|\b(?:git|repo|repository|files?)\b.*\b(?:live|running|actual|says?|shows?|declares?|desired|intended)"
    r"|\b(?:what|from|in|only|on|reflects) (?:the |this )?(?:git|repo|repository)\b|:\W*$"
    r"|^\W*\w+\W*$"
    r"|^\W*(?:note that )?(?:this|that|these|those) (?:is|are|reflects?|comes?|covers?)\b"
    r".*\b(?:not|rather than|only)\b",
    re.IGNORECASE,
)
# Words with which a sentence sums up others, and which assert nothing of their own.
CONNECTING_WORDS = """
    yes both same different differ differs match matches identical higher lower more fewer less ahead behind newer older
    run runs currently default override overrides environment environments everywhere short overall means setting
"""
# What stands just before a value that is suggested, supposed, approximate, or given as the answer.
SUGGESTS = re.compile(r"\b(?:to|as|say|example|e\.g\.|try|than|need|want|add|wait)\W*$", re.IGNORECASE)
SUPPOSES = re.compile(r"\b(?:if|when|whenever|once|unless|until|can be)\b", re.IGNORECASE)
APPROXIMATES = re.compile(
    r"(?:\b(?:about|around|roughly|approximately|nearly|almost|(?:just|little) (?:over|under))|~)\W*$", re.I
)
INTRODUCES_VALUE = re.compile(
    r"(?:\b(?:is|are|be|to|as|at|uses?|using|tracks?|follows?|named|called)(?: the| an?)?|[:=])[ `*\"“]*$"
)
SPEAKS_OF_DEFAULT = re.compile(r"\b(?:defaults?|base|overrid\w+|chart|otherwise|instead|from|shared)\b", re.IGNORECASE)


def has_proposal(text: str, end: int) -> bool:
    """Whether a proposal has begun before `end`. In "it is off, so ask the team", the first clause has none."""
    skipped = preamble.end() if (preamble := PREAMBLE.match(text)) else 0
    found = PROPOSAL.search(text[skipped:])
    return found is not None and skipped + found.start() < end


def ends_in_negation(text: str) -> bool:
    return bool(NEGATION.search(" ".join(text.split()[-3:])))
