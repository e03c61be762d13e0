"""The parts of a text's outline, and the reading of a collection that is written on one line."""

from dataclasses import dataclass

from mergeops.secrets.patterns import lazily

QUOTED = r""""(?>(?:[^"\\\n]+|\\.)*)"|'(?>(?:[^'\n]+|'')*)'"""
INLINE_TOKEN = lazily(
    rf"""[\s,]*+(?:(?P<key>{QUOTED}|[\w./-]++)[ \t]*+(?P<sign>:(?:[ \t]++|(?<=["']:))|=(?<= =)[ \t]*+))?"""
    rf"""(?:(?P<value>{QUOTED}|\[redacted\]|(?:\$?\{{\{{.{{0,500}}?\}}\}}|\$\{{[^}}]*+\}}|[^,{{}}\[\]"'])+)"""
    r"|(?P<opens>[{\[])|(?P<closes>[}\]]))"
)
MAX_DEPTH = 50


@dataclass(slots=True)
class TextEntry:
    """A key with its value, or an item of a list. `start` and `end` are the value's offsets, with its quotes."""

    key: str | None = None
    start: int = 0
    end: int = 0
    sign: str = ""
    """What parts the key from the value, such as `: ` or ` = `."""
    labels: tuple[str, ...] = ()
    """Those of an HCL block."""
    is_block: bool = False
    """The value is a block scalar or a heredoc."""
    is_loose: bool = False
    """It is a line with no key, no dash and no quotes."""
    is_comment: bool = False
    members: "list[TextEntry] | None" = None

    def add(self, member: "TextEntry") -> None:
        if self.members is None:
            self.members = []
        self.members.append(member)


def unquoted(value: str) -> str:
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'" else value


def read_inline(entry: TextEntry, text: str, start: int, end: int) -> bool:
    """Gives an entry the members of the `{…}` or `[…]` at `start`. False if something else stands there."""
    if text[start] == "(":
        return start + 1 == end
    if text[start + 1 : end].lstrip().startswith("for "):
        return False  # Terraform computes the members.
    stack, position = [entry], start + 1
    while stack and len(stack) < MAX_DEPTH and (token := INLINE_TOKEN.match(text, position, end)):
        position = token.end()
        if token["closes"]:
            stack.pop()
            continue
        member = TextEntry(token["key"] and unquoted(token["key"]), sign=token["sign"] or "")
        stack[-1].add(member)
        if token["opens"]:
            stack.append(member)
        else:
            member.start = token.start("value")
            member.end = member.start + len(token["value"].rstrip())
    is_closed = not stack and not text[position:end].strip(" ,;)")
    goes_on = bool(stack) and (position == start + 1 == end or text[end - 1] in ",{[")
    return is_closed or goes_on
