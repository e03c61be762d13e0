"""The wordings that are understood. Each must match a whole sentence, from which the environments have been taken.

In a wording, a word in capitals stands for one of the `PARTS`, and `[...]` may be left out. FIELD and PART stand for
any words, which must then turn out to name something real.
"""

import re
from dataclasses import dataclass
from functools import cache
from itertools import count
from string import digits
from typing import Literal

from mergeops.answers.questions.sentence import APP

Asks = Literal["value", "number", "amount", "switch", "line", "name", "history", "difference", "behind", "uses"]
"""`name` is a value that is asked for with no question word, so its field must be named beyond doubt."""

_WORD = r" (?!(?:is|are|was|were|do|does|did|we|not)(?!\S))[^\s<]+"
OPEN_PARTS = {
    "FIELD": rf"(?: the| its| our)?(?P<FIELD>(?:{_WORD}){{1,8}}?)",
    "PART": rf"(?P<PART>{_WORD})(?: pods?| container| deployment)?",
}
PARTS = {
    "SUBJECT": "(APP FIELD|FIELD OF OWNER)",
    "OWNER": "(APP|APP PART)",
    "APP": f"[the|our] {APP} [app|application|service|deployment]",
    "WHAT": "(what|which)",
    "IS": "(is|are)",
    "DOES": "(does|do)",
    "OF": "(of|for|on|in)",
    "HAVE": "(have|use|run|get|deploy|pin|set|serve|expose|listen) [on|at|in|with|to|as|set|configured]",
    "HAVING": "(on|at|in|(using|running|getting|serving|listening|served|exposed|reachable|available|hosted|deployed"
    "|pinned|set|configured|given|allocated|scaled) [on|at|in|into|with|to|as|under|to use|to run])",
    "SET": "(set|configured|used|deployed|running|pinned|defined|live|allocated|there) [to|at]",
    "HERE": "(IS [SET]|do we HAVE|are we HAVING|runs|run)",
    "CHANGED": "(changed|updated|modified|touched|edited|set|bumped|upgraded)",
    "CHANGE": "(change|update|modify|touch|edit|bump|upgrade)",
    "LAST": "[last|most recently]",
    "MORE": "[last] [and] [when|by whom|who did it|who by|in which (pr|commit)|to what|from what|what was it before]",
    "ON": "(enabled|turned on|switched on)",
    "USERS": "(apps|applications|services|workloads|deployments|components|resources|things|pods)",
    "USE": "(uses?|references?|mounts?|reads?|consumes?|refers? to|depends? on|IS (using|referencing|mounting))",
    "VERSIONS": "(versions?|images?|image tags?)",
    "APPS": "(apps|applications|services)",
}


@dataclass(frozen=True)
class Form:
    asks: Asks
    wording: str
    field: str = "{}"
    """The field's words, where the wording says some of them. `{}` is what FIELD matched."""

    def field_in(self, text: str) -> str | None:
        """None if the sentence has another form. Empty if it names no field."""
        if not (found := _pattern(self.wording).fullmatch(f" {text}".rstrip())):
            return None
        said = {name.rstrip(digits): words.strip() for name, words in found.groupdict().items() if words}
        field = self.field.format(said.get("FIELD", "")).strip()
        return f"{field} of {said['PART']}" if "PART" in said else field


# This fits a form too, but asks what an app consumes, which no file says.
LIVE_USAGE = Form("value", "WHAT (cpu|memory|ram|mem) (DOES APP use|IS APP using)")
FORMS = [
    Form("history", "(who|WHAT (commit|pr|pull request)) LAST (bumped|upgraded) APP MORE", "version"),
    Form("history", "when (was APP LAST (bumped|upgraded)|did we LAST (bump|upgrade) APP) MORE", "version"),
    Form(
        "history",
        "(who (did|made)|when was) the (last|latest|most recent) APP [version] (bump|upgrade) MORE",
        "version",
    ),
    Form("history", "(who|WHAT (commit|pr|pull request)) LAST CHANGED (APP|SUBJECT) MORE"),
    Form("history", "when (was|were) (APP|SUBJECT) LAST CHANGED MORE"),
    Form("history", "when did ((APP|SUBJECT) LAST (change|get CHANGED)|we LAST CHANGE (APP|SUBJECT)) MORE"),
    Form("history", "[what is|show [me]] [the] [change] history (of|for) (APP|SUBJECT)"),
    Form("history", "(what (was|is)|who made) the (last|latest|most recent) change (to|OF) (APP|SUBJECT) MORE"),
    Form("history", "what [has|is] [recently] changed [recently] OF APP [recently|lately]"),
    Form("behind", "WHAT APPS (are|is) [still] (behind|ahead [of]|lagging [behind])"),
    Form("behind", "WHAT APPS (have|run|are on|are running) [a|an] (different|older|newer) VERSIONS"),
    Form("behind", "WHAT [app] VERSIONS (differ|are different)"),
    Form("difference", "IS APP (behind|ahead [of]|lagging [behind])", "version"),
    Form("difference", "what (differs|is different|IS the differences?) [OF|about|with|between] (APP|SUBJECT)"),
    Form("difference", "how (DOES|IS) (APP|SUBJECT) [configured|set up] (differ|different|differently|compare)"),
    Form("difference", "how DOES APP (config|configuration|setup|settings) (differ|compare)"),
    Form("difference", "(compare|diff) (APP|SUBJECT)"),
    Form("difference", "(IS|DOES) SUBJECT (the same|different|differ|match)"),
    Form("difference", "(IS|DOES) APP (HAVE|HAVING) (the same|a different|different) FIELD"),
    Form("difference", "(IS|DOES) (HAVE|HAVING) (the same|a different|different) SUBJECT"),
    Form("uses", "(what|who|WHAT USERS) [still|else] USE FIELD"),
    Form("uses", "where IS FIELD (used|referenced|mounted|consumed)"),
    Form("uses", "(is anything [still] (using|referencing)|does anything [still] (use|reference)) FIELD"),
    Form("amount", "(how much|how many|what) FIELD (DOES OWNER (request|ask for)|IS OWNER requesting)", "{} request"),
    Form("amount", "how much FIELD (IS OWNER (allowed [to use]|limited to|capped at)|can OWNER use)", "{} limit"),
    Form("amount", "how much FIELD (DOES OWNER (get|have)|IS OWNER (given|allocated)|do we give [to] APP)"),
    Form("amount", "how much FIELD IS (allocated|given|configured|set) (to|for) APP"),
    Form("amount", "(how (big|large)|what size) IS SUBJECT", "{} size"),
    Form("number", "how many FIELD (DOES OWNER HAVE|IS OWNER HAVING|[HERE] OF APP [HERE])"),
    Form("number", "how many APP FIELD [HERE]"),
    Form("switch", "IS (FIELD ON OF APP|SUBJECT ON)", "{} enabled"),
    Form("switch", "DOES APP have FIELD ON", "{} enabled"),
    Form("line", "(where IS|WHAT file is) SUBJECT (set|defined|configured|pinned) [in]"),
    Form("line", "where IS FIELD (set|defined|configured|pinned) OF APP"),
    Form("value", "(when|how often|what time) DOES APP [job|cronjob|cron job] run", "schedule"),
    Form("value", "(when|how often|what time) DOES SUBJECT run", "{} schedule"),
    Form("value", "WHAT APP (are we (on|running)|do we run)", "version"),
    Form("value", "WHAT APP [helm] chart (are we (on|running)|do we (run|use))", "chart version"),
    Form("value", "WHAT APP version IS [on|running]", "version"),
    Form("value", "what IS APP (at|on|pinned to)", "version"),
    Form("value", "what IS [the value of] (FIELD SET OF OWNER|SUBJECT [SET])"),
    Form("value", "what DOES APP (set FIELD to|have FIELD set to|(use|have) (as|for) FIELD)"),
    Form("value", "what value DOES APP (use|have|set) for FIELD"),
    Form("value", "WHAT FIELD (DOES OWNER HAVE|IS OWNER HAVING|HERE (OF|by) OWNER)"),
    Form("value", "WHAT SUBJECT HERE"),
    # As after "can you tell me".
    Form("value", "what SUBJECT IS [set to]"),
    Form("name", "[show [me]|list|give me|WHAT] SUBJECT"),
]

# What may follow another question, and change only its app, its field or its environment.
FOLLOW_UP = Form("value", "[and|but] [what about|how about|same|same question|same thing] [for] [APP|SUBJECT|FIELD]")
FOLLOW_UP_HISTORY = Form(
    "history", "[and] (who LAST CHANGED (it|that)|when (was|did) (it|that) LAST (CHANGED|change)) MORE"
)


@cache
def _pattern(wording: str) -> re.Pattern[str]:
    """Each word takes the space before it, so that leaving one out leaves no space behind."""
    numbers = count()
    text = re.sub("<(FIELD|PART)>", lambda group: f"<{group[1]}{next(numbers)}>", _expanded(wording))
    return re.compile(text, re.IGNORECASE)


def _expanded(wording: str) -> str:
    def piece(found: re.Match[str]) -> str:
        word = found[0]
        if word in OPEN_PARTS:
            return OPEN_PARTS[word]
        if word in PARTS:
            return f"(?:{_expanded(PARTS[word])})"
        return {"(": "(?:", "[": "(?:", "]": ")?", ")": ")", "|": "|", " ": ""}.get(word, f" {word}")

    return re.sub(r"[][()| ]|[^][()| ]+", piece, wording)
