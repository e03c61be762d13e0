"""Tells a regular expression that names something, such as `api-.*`, from one that only has a shape."""

import re
from dataclasses import dataclass, field

MIN_SPELLED_OUT = 3
# RE2's syntax. What has no name here stands for a class of characters, or for none.
TOKEN = re.compile(
    r"""(?P<flags>\(\?[imsU-]*\))
    | (?P<open>\((?:\?[^:>]*[:>])?) | (?P<close>\)) | (?P<bar>\|)
    | (?P<optional>[*?]|\{0+(?:,\d*)?\}) | (?P<repeated>\+|\{\d+(?:,\d*)?\})
    | \[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]\\])*\]
    | \\[pPx]\{[^}]*\} | \\[pP]. | \\x.. | \\[0-7]{1,3} | \\[A-Za-z] | [.^$]
    | (?P<literal>\\?.)""",
    re.VERBOSE | re.DOTALL,
)


@dataclass
class _Group:
    """For each alternative, how many characters each of its pieces spells out."""

    alternatives: list[list[int]] = field(default_factory=lambda: [[0]])

    @property
    def fewest(self) -> int:
        return min(map(sum, self.alternatives))


def spells_out_enough(regex: str) -> bool:
    """Whether each way to match it spells out three characters, or one if nothing in it repeats, as in `5..`.

    The expression must be valid.
    """
    if "\\Q" in regex:  # Quoting changes what every later token means.
        return False
    groups, needed = [_Group()], 1
    for token in TOKEN.finditer(regex):
        pieces = groups[-1].alternatives[-1]
        match token.lastgroup:
            case "open":
                groups.append(_Group())
            case "close":
                inner = groups.pop()
                groups[-1].alternatives[-1].append(inner.fewest)
            case "bar":
                groups[-1].alternatives.append([0])
            case "optional":
                pieces[-1], needed = 0, MIN_SPELLED_OUT
            case "repeated":
                needed = MIN_SPELLED_OUT
            case "literal" | None:
                pieces.append(1 if token.lastgroup else 0)
    return groups[0].fewest >= needed
