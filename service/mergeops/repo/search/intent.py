"""What kind of thing a question asks for, and which of its words do the asking."""

import re

# Each is for a question in lower case.
ASKS_HOW = re.compile(
    r"\bhow (do|can|to|should|would)\b|\bhow (does|is|are)\b.*\b(work|done|handled|managed|get|deployed|set up)\b"
    r"|\bwhat (do|should) (i|we)\b|\b(do|should|must) (i|we) (need|have) to\b|\bwhere (do|does|can|should)\b"
    r"|\bwhy\b|\bsupposed to\b|\bshould\b|\bcan (i|we)\b|\bwhat happen"
    r"|\bwho (owns|maintains|do i|should i|looks after)\b"
    r"|\b(steps|runbook|process|procedure|docs|documented|guide|convention|what order|command (to|for|do))\b"
)
ASKS_DEFAULT = re.compile(r"\bdefaults?\b|out of the box|\bunless\b|\bif (i|we) don")
ASKS_HISTORY = re.compile(
    r"\b(when|why) (was|were|did)\b|\bwho (last |first )?(\w+ed|set|put|made|took|wrote|cut|did|gave)\b"
    r"|\b(which|what) (commit|pr|pull request)\b|\bwhat('s| has| was)? (changed|happened)\b"
    r"|\b(history (of|for)|since when|used to (be|have|run)|how long (has|have|ago))\b"
    r"|\b(last|latest|recent|recently) (\S+ ){0,3}(chang|bump|upgrad|updat|touch|modif)"
    r"|\b(chang|bump|upgrad|updat|touch|modif)\w+ (\S+ ){0,4}(recently|lately)\b"
)
ASKS_WHERE_DEPLOYED = re.compile(
    r"\b(which|what) (envs?|environments?|clusters?) (has|have|gets?|runs?|is|are)\b"
    r"|\bwhere('?s| is| are| does| do)\b.*\b(deployed|enabled|installed|running|(switched|turned) on)\b"
)
_USE = (
    r"(us(e|es|ing)|referenc\w+|refers?|mount\w*|read\w*|consum\w+|call\w*|talk\w*|connect\w*|depend\w*|rel(y|ies)"
    r"|loses?|exports?|writes?|needs?"
    r"|point\w*|sends?|pull\w*|loads?|shares?|hits?|runs|gets? (it|that)|(would |will )?breaks?)"
)
_USERS = (
    r"(apps|applications|services|workloads|deployments|components|resources|things|pods|jobs|charts|releases"
    r"|ingresses|modules|stacks|clusters|envs|environments|overlays|lambdas)"
)
ASKS_USES = re.compile(
    rf"\b(what|who|anything|something|(what|which|any) (\S+ ){{0,3}}{_USERS})('?s| is| are)?"
    rf"( else| still| actually| all| (in|on) \S+)* {_USE}\b|\bblast radius\b|\b(rotating|decommissioning)\b"
    r"|\bwhere('?s| is| are| else)\b.*\b(used|referenced|mounted|consumed)\b"
    r"|\b(used|referenced|mounted) (by|anywhere)\b|\bstill (used|in use)\b"
    rf"|\b(tak\w+|go\w*) (\S+ ){{0,3}}down\b|{ASKS_WHERE_DEPLOYED.pattern}"
    r"|\b(consumers|users|usages?) of\b|\b(safe to|can (i|we)) (delete|remove|drop)\b"
)
ASKS_DIFFERENCE = re.compile(r"\b(same|differ\w*|vs|versus|compar\w+|than|match\w*)\b")
# In a question about the past, these say how it is asked and not what about.
HISTORY_WORDS = re.compile(
    r"(?i)\b(last|latest|recent(ly)?|lately|most|since|history|chang(e[ds]?)|touched|modified|happened"
    r"|commits?|pr|pull request)\b(?![-_])"
)
CLAUSE_END = re.compile(r"[.!?,:;]\s+|\s[-\u2013\u2014]+\s")
OPENS_QUESTION = re.compile(
    r"(?i)\W*((so|and|but) )?(what|which|who|where|when|why|how|is|are|do|does|did|can|has|have)('?s)?\b"
)
REFERS_BACK = re.compile(r"\b(it|that|this|there|those|them)\b", re.IGNORECASE)


def asking_part(question: str) -> str:
    """Leave out a remark beside the question, as in "Setting up a laptop. What is the VPN's address?"."""
    clauses = CLAUSE_END.split(question)
    asking = " ".join(each for each in clauses if OPENS_QUESTION.match(each))
    return asking if asking and not REFERS_BACK.search(asking) else question
