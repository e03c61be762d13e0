"""Rewrites a template so that it calls no function that reaches outside, or that differs from run to run.

A call `f ARGUMENTS` becomes `list ARGUMENTS | …`, which is valid wherever the call was, a pipeline included. A value
that only the team's own pipeline knows is spelled `$«NAME»` at first, since that is plain text anywhere in YAML. Once
the YAML has been read, `shown` makes it `${NAME}`, which the rest of mergeops knows as a placeholder.
"""

import re

from mergeops.apps.render.unstable import GENERATED
from mergeops.integrations.helmfile.templates.syntax import Action, actions_in

STAND_IN = re.compile(r"\$«([^«»]*)»")
# As the library vals reads them, which Helmfile asks for every secret.
SECRET_REFERENCE = re.compile(r"""(?:secret)?(ref\+[^+:\s]*://[^+\s«»]*[^+\s",«»])\+?""")

FILE_FUNCTIONS = ("readFile", "readDir", "readDirEntries", "isFile", "isDir")
OUTSIDE_FUNCTIONS = {
    "requiredEnv": 'first | printf "$«%v»"',
    "env": 'first | printf "$«%v»"',
    "exec": 'first | printf "$«exec:%v»"',
    "envExec": 'rest | first | printf "$«exec:%v»"',
    "getHostByName": 'first | printf "$«host:%v»"',
    # These leave their variables and references in place.
    "expandenv": "first",
    "fetchSecretValue": "first",
    "expandSecretRefs": "first",
}
RANDOM_FUNCTIONS = ("randAlphaNum", "randAlpha", "randAscii", "randNumeric", "randBytes", "htpasswd", "bcrypt")
WITHOUT_ARGUMENTS = {"now": '(toDate "2006-01-02" "2001-02-03")', "uuidv4": f'"{GENERATED}"'}
REPLACED_FUNCTIONS = ("tpl", *FILE_FUNCTIONS, *OUTSIDE_FUNCTIONS, *RANDOM_FUNCTIONS, *WITHOUT_ARGUMENTS)
# Beside one of these, a variable is optional, and so is taken to be unset.
SIGNS_OF_A_DEFAULT = frozenset(("default", "coalesce", "or", "empty", "eq", "ne", "if", "with", "range", ":=", "="))


def stand_in(name: str) -> str:
    return f"$«{name}»"


def with_secrets_as_stand_ins(text: str) -> str:
    return SECRET_REFERENCE.sub(lambda found: stand_in(found[1]), text)


def shown(text: str) -> str:
    return STAND_IN.sub(r"${\1}", text)


def is_optional(action: Action) -> bool:
    """Whether the variables that an action reads with `env` may well be unset."""
    return "required" not in action.words and not SIGNS_OF_A_DEFAULT.isdisjoint(action.words)


def rewritten(template: str, prefix: str) -> str:
    """`prefix` names two templates that the caller defines: `PREFIX.ask` for files, and `PREFIX.tpl` for `tpl`."""
    parts, position = [], 0
    for action in actions_in(template):
        # For each open parenthesis, what is to follow the command that is being read.
        endings = [""]
        for token in action.tokens:
            parts.append(template[position : token.start])
            word, position = token.text, token.end
            if word in ("|", ")"):
                parts.append(endings[-1])
                endings = (endings[:-1] or [""]) if word == ")" else [*endings[:-1], ""]
            elif word == "(":
                endings.append("")
            elif word in WITHOUT_ARGUMENTS:
                word = WITHOUT_ARGUMENTS[word]
            elif word in REPLACED_FUNCTIONS:
                word, endings[-1] = "list", f" | {_replacement(word, action, prefix)} "
            parts.append(word)
        parts.append(endings[-1])
    return "".join(parts) + template[position:]


def _replacement(function: str, action: Action, prefix: str) -> str:
    """A pipeline that takes the list of the function's arguments."""
    if function == "tpl":
        return f'include "{prefix}.tpl"'
    if function in FILE_FUNCTIONS:
        return f'first | print "{function} " | include "{prefix}.ask" | fromJson'
    if function in RANDOM_FUNCTIONS:
        return f'toString | printf "{GENERATED}%.0s"'
    if function == "env" and is_optional(action):
        return 'toString | printf "%.0s"'
    return OUTSIDE_FUNCTIONS[function]
