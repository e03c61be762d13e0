"""Finds secrets that are named in the middle of a line: in a command, a log, a connection string or markup."""

import re
from collections.abc import Iterator

from mergeops.secrets.entries import QUOTED, unquoted
from mergeops.secrets.expressions import FUNCTION_WORDS, is_expression, is_sentence, literals_in
from mergeops.secrets.fields import described
from mergeops.secrets.in_value import secret_sign
from mergeops.secrets.names import SECRET_MEANINGS, Meaning, meaning_of, words_of
from mergeops.secrets.patterns import lazily
from mergeops.secrets.places import Place
from mergeops.secrets.randomness import looks_generated, reads_like_words
from mergeops.secrets.signs import Secret, Sign

HINT = lazily(r"pass|pw|secret|token|key|cred|auth|psk|salt|cookie|communit|licen|sig|dsn|pin\b")
KEY_START = lazily(r"[\w.-]{0,200}$")
KEY_REST = lazily(r"[\w.-]{0,200}+")
TEMPLATE = r"\$?\{\{[^{}\n]{0,300}+\}\}|\$\{[^{}\n]{0,300}+\}"
VALUE = rf"""\\"[^"\n]{{1,2000}}?\\"|{QUOTED}|(?>{TEMPLATE}|[^\s,;}}"'`]){{1,1000}}"""
# What can follow a key. The name of each group says how the value is tied to it.
AFTER_KEY = lazily(
    rf"""(?P<sign>\\?["']?\]?(?::[ \t]++|:(?=\\?["'])|=(?!=)| ?=> ?| = ))(?P<assigned>{VALUE})"""
    r"""|(?: [^<>\n]{0,200})?>(?P<element>[^<>\n]{1,2000})</"""
    rf"""|\\?["']?,?[ \t]*\\?["']?(?i:value)\\?["']?[ \t]*[:=][ \t]*(?P<paired>{VALUE})"""
    r"""|</(?:name|key)>\s{0,80}<(?:value|string)>(?P<next_element>[^<>\n]{1,2000})</"""
    rf"""|["'], *(?P<argument>{QUOTED})(?= *\))"""
    rf"""|[ \t]++(?P<spaced>{VALUE})"""
)
ALONE_BEFORE = lazily(r"[ \t]*(?:(?:ENV|set|SetEnv|config set|CONFIG SET) +)?")
ALONE_AFTER = lazily(r";?[ \t\r]*(?:#.*)?$", re.MULTILINE)
GOES_ON = lazily(r" +\w")
YAML_PROPERTY = lazily(r"[&!][A-Za-z][A-Za-z_-]*$|[|>][-+]?$|[\[{(](?!redacted)")
SCHEME_ALONE = lazily(r"bearer|basic|token|digest|apikey", re.IGNORECASE)
FLAG_TALK = frozenset({"flag", "option", "argument"})


def named_inline(text: str, lowered: str) -> Iterator[Secret]:
    position = 0
    while hint := HINT.search(lowered, position):
        before = KEY_START.search(text[max(0, hint.start() - 60) : hint.start()])
        rest = KEY_REST.match(text, hint.start())
        assert before and rest
        start, position = hint.start() - len(before[0]), max(rest.end(), hint.end())
        key = text[start:position]
        if meaning_of(key) in SECRET_MEANINGS and (found := AFTER_KEY.match(text, position)):
            lead = text[max(0, start - 40) : start].rpartition("\n")[2]
            for secret in _judged(key, lead, found):
                position = max(position, secret.end)
                yield secret


def _judged(key: str, lead: str, found: re.Match[str]) -> Iterator[Secret]:
    tie = found.lastgroup or ""
    start, written = found.start(tie), found[tie]
    if written.startswith('\\"'):
        start, written = start + 2, written[2:-2]
    elif tie == "assigned" and written[0] not in "\"'":
        written = _without_what_follows(written, lead)
    if not written or not _is_value(key, lead, written, found):
        return
    place = Place((key.lstrip("-"),))
    is_computed = is_expression(written, found["sign"] or "", key)
    for offset, literal in literals_in(written) if is_computed else [(0, written)]:
        if sign := secret_sign(place, unquoted(literal)):
            # After `key: ` or `key = `, more words on the line may mean prose or code.
            is_doubtful = " " in (found["sign"] or "") and GOES_ON.match(found.string, found.end())
            sign = Sign.WEAK if is_doubtful or tie == "argument" else sign
            yield Secret(start + offset, start + offset + len(literal), unquoted(literal), sign, described(place.key))


def _without_what_follows(written: str, lead: str) -> str:
    """A bare value ends at a query's next parameter, an escaped line break, or a bracket that it did not open."""
    if lead.endswith(("?", "&")):
        written = written.partition("&")[0]
    written = written.partition("\\n")[0].removesuffix("\\")
    for opening, closing in ("()", "[]"):
        while written.endswith(closing) and written.count(closing) > written.count(opening):
            written = written[:-1]
    return written


def _is_value(key: str, lead: str, written: str, found: re.Match[str]) -> bool:
    text, sign = found.string, found["sign"] or ""
    if lead.endswith(("${", "[?")) or (lead.endswith("$") and not written.startswith(("'", '"'))):
        return False  # A variable is read, or code sets it.
    is_plain_word = written[0] not in "\"'" and reads_like_words(written.rstrip("?!."))
    if found.lastgroup == "spaced":
        return _is_spaced_value(key, lead, written, found)
    if found.lastgroup == "argument":
        value = unquoted(written)
        return not reads_like_words(value) and (meaning_of(key) is Meaning.SECRET or looks_generated(value))
    if found.lastgroup != "assigned":
        return True
    if text.startswith((" +", " %", ".format(", ".join("), found.end()):
        return False  # Code makes a longer text of it.
    if not lead.strip(" \t#-\"'") and not key.startswith("-") and sign.strip("\"' \t") == ":":
        return False  # It starts its line, so the outline has it, with the keys above it.
    if (YAML_PROPERTY.match(written) and sign != "=") or SCHEME_ALONE.fullmatch(written):
        return False
    if not is_plain_word or not sign.startswith(": "):
        return True
    # As in "cannot refresh the token: connection refused".
    line = text[found.start("assigned") :][:600].partition("\n")[0]
    if FUNCTION_WORDS.fullmatch(written.rstrip("?!.")) or is_sentence(line, key, is_comment=True):
        return False
    return not (GOES_ON.match(text, found.end()) and len(written) <= 12 and written.isalpha())


def _is_spaced_value(key: str, lead: str, written: str, found: re.Match[str]) -> bool:
    """As in `--password x`, or on a config file's line such as `requirepass x`."""
    if written.startswith(("-", "=", ":", "{", "(", "[", "|", "<")) or FUNCTION_WORDS.fullmatch(written):
        return False
    if key.startswith("-"):
        return written not in FLAG_TALK
    if meaning_of(key) is not Meaning.SECRET or not ALONE_BEFORE.fullmatch(lead):
        return False
    if written.endswith(".") and reads_like_words(written):
        return False
    is_directive = len(words_of(key)) > 1 or (key.islower() and len(written) > 12) or not reads_like_words(written)
    return is_directive and bool(ALONE_AFTER.match(found.string, found.end()))
