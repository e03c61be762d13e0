"""Tells a value from the code and the prose that can follow a secret's name in a text."""

import re
from collections.abc import Iterator

from mergeops.secrets.literals import FILLED_IN
from mergeops.secrets.names import Meaning, meaning_of, words_of
from mergeops.secrets.patterns import lazily
from mergeops.secrets.randomness import looks_generated, reads_like_words

CODE = lazily(
    r"(?:var|local|data|module|each|self|this|args|config|settings|process|os|random_\w+|aws_\w+|google_\w+"
    r"|azure(?:rm|ad)_\w+)\.[A-Za-z_]|[A-Za-z_][\w.]*+(?:\((?:$|[\"'a-z_\[{)]|[A-Z_]+\b)|\[(?:$|[\"'\da-z]))"
    r"|\*[A-Za-z][\w-]*$|(?:await|new|not|lambda|if|for) |[\[({]$|`|f[\"']|\$\w+(?:\[|->)"
    r"|[\[{] ?for |\(+!?(?:var|local)\.|[})\]]+ [:?] "
    r"|[A-Z][a-z]+-[A-Z][A-Za-z]+ -|\"[^\"]*\"(?: *\+|\.\w+\()"
)
IDENTIFIERS = lazily(r"[A-Za-z_]\w*(?:\.[A-Za-z_][\w-]*)*")
TYPE = lazily(r"(?:str|string|bytes|int|bool|boolean|number|any|SecretStr|String)\b(?: *[|=;<].*)?")
# Where code holds a value of its own, and not the name of one: a default, or the input of an encoding.
OWN_LITERAL = lazily(
    r"""(?:\bdefault +|\{\{-? *|\b(?:b64enc|quote|or) +"""
    r"""|\b(?:sensitive|bcrypt|base64\w+|SecretStr)\( *|\|\| *|\? +| : +"""
    r"""|\bdefault\(|\b(?:getenv|get|coalesce|lookup|try)\([^()]{1,200}, *(?=["'][^"']*["']\)))"""
    r"""("[^"\n]{1,500}"|'[^'\n]{1,500}')|"""
    r"""\$\{(?:\w+:[-=]|[A-Z\d_]+-|(?:[A-Z\d_]+|\w+\.[\w.]+):(?![-=?+]))([^}$]{1,500})\}"""
)
FUNCTION_WORDS = lazily(
    r"\b(?:a|an|the|it|is|are|in|of|to|for|from|not|no|which|what|where|who|why|how|when|does|can|if|or|and|with"
    r"|expired|invalid|missing)\b",
    re.IGNORECASE,
)
SETTING_LINE = lazily(r"^[ \t-]*\"?[\w.-]+\"?(?::\s| ?= ?[^=\s]|:x:)", re.MULTILINE)
CITATION = lazily(r"\[[^\[\]]{1,300}(?::\d[\d-]*| [\da-f]{7,40})\]")


def is_expression(written: str, sign: str, key: str) -> bool:
    """Whether code or a template computes the value. `sign` is what stands between it and its key."""
    if FILLED_IN.search(written):
        return True
    if CODE.match(written):
        return not looks_generated(written) or written.endswith((")", "]", "(")) or "." in written
    is_powershell = key.startswith("$") and sign == " = " and written[0] not in "\"'"
    if is_powershell or TYPE.fullmatch(written):
        return True
    if not IDENTIFIERS.fullmatch(written) or not reads_like_words(written):
        return False
    # As in `token = token` and `password = user.password`. Env files and YAML have no variables.
    repeats_key = words_of(written)[-1:] == words_of(key)[-1:]
    return (sign.startswith(" ") and "=" in sign and (repeats_key or "." in written or "_" in written)) or (
        repeats_key and "." in written
    )


def is_config(text: str) -> bool:
    """Whether a text is a file of settings, and so no secret as a whole."""
    return len(SETTING_LINE.findall(text[:2000])) > 1


def literals_in(expression: str) -> Iterator[tuple[int, str]]:
    """The values that an expression spells out, each with its offset."""
    for found in OWN_LITERAL.finditer(expression):
        group = found.lastindex or 0
        is_operand = found[0].startswith("||") and "${{" in expression  # As in a workflow's condition.
        if "%s" not in found[group] and not (is_operand and reads_like_words(found[group][1:-1])):
            yield found.start(group), found[group]


def is_sentence(written: str, key: str, *, is_comment: bool) -> bool:
    """Whether the words after a key only talk about a secret, as in `# token: the one to use`."""
    words = CITATION.sub("", written).split()
    if len(words) < 2:
        return False
    if not all(reads_like_words(word.strip("`'\"()?!;*")) or "://" in word for word in words):
        return False
    is_prose_expected = (
        is_comment or key.istitle() or written.rstrip("\"'").endswith(".") or meaning_of(key) is not Meaning.SECRET
    )
    is_count = is_comment and words[0].isdecimal()  # As in `# PASS: 45 specs`.
    return is_count or bool(CITATION.search(written) or (is_prose_expected and FUNCTION_WORDS.search(written)))
