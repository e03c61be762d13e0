"""The programs that may follow a pipe. They read only their input, so an operand beyond those expected is a file."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from mergeops.tools.guard.arguments import Flags
from mergeops.tools.guard.refusal import RefusedError, Why, by_name

_getopt = partial(Flags, dashed_values=True)

FILTERS = {
    "column": _getopt(switches="-t --table -x", valued="-s --separator -o --output-separator -c"),
    "cut": _getopt(switches="-s --complement", valued="-b -c -d -f --characters --delimiter --fields"),
    "grep": _getopt(
        switches="""-E -F -P -c -h -i -n -o -q -v -w -x --color --count --extended-regexp --fixed-strings
            --ignore-case --invert-match --line-number --only-matching --word-regexp""",
        valued="-e --regexp -A -B -C -m --max-count",
        refused={Why.LOCAL_FILE: "-f --file -r -R --recursive --dereference-recursive -d --directories --exclude-from"},
    ),
    "head": _getopt(valued="-n --lines -c --bytes"),
    "jq": _getopt(
        switches="""-r --raw-output -c --compact-output -s --slurp -S --sort-keys -e --exit-status -j --join-output
            -R --raw-input -n --null-input -M --monochrome-output --tab""",
        valued="--indent",
        pairs="--arg --argjson",
        refused={Why.LOCAL_FILE: "-f --from-file -L --library-path --rawfile --slurpfile --argfile --run-tests"},
    ),
    "nl": _getopt(),
    "sort": _getopt(
        switches="-b -f -g -h -n -r -s -u -V --human-numeric-sort --numeric-sort --reverse --unique --version-sort",
        valued="-k --key -t --field-separator",
        refused={
            Why.LOCAL_FILE: "-o --output -T --temporary-directory --files0-from --random-source",
            Why.RUNS: "--compress-program",
        },
    ),
    "tac": _getopt(),
    "tail": _getopt(valued="-n --lines -c --bytes", refused={Why.ENDLESS: "-f -F --follow --retry"}),
    "tr": _getopt(switches="-c -d -s --complement --delete --squeeze-repeats"),
    "uniq": _getopt(switches="-c -d -i -u --count --ignore-case --repeated --unique", valued="-f -s -w"),
    "wc": _getopt(switches="-c -l -m -w --bytes --chars --lines --words", refused={Why.LOCAL_FILE: "--files0-from"}),
}
EXPECTED_OPERANDS = {"grep": 1, "jq": 1, "tr": 2}
LINE_COUNT = re.compile(r"-[0-9]+")
REFUSED_IN_JQ = by_name(
    {
        Why.ENVIRONMENT: "env ENV",
        Why.LOCAL_FILE: "import include input_filename modulemeta get_search_list get_prog_origin get_jq_origin",
        Why.ENDLESS: "repeat until while",
        # Versions of jq differ on where a comment ends, so one could hide code from this check.
        Why.UNLISTED: "#",
    }
)
IN_CODE = re.compile(r"""\.\.|\.?[A-Za-z_][A-Za-z0-9_]*|["()#]""")
IN_STRING = re.compile(r'\\.|"', re.DOTALL)


def check(program: str, words: Sequence[str]) -> None:
    if program in ("head", "tail") and len(words) == 1 and LINE_COUNT.fullmatch(words[0]):
        return
    arguments = FILTERS[program].parse(words)
    pattern_is_given = program == "grep" and arguments.values_of("-e", "--regexp")
    expected = 0 if pattern_is_given else EXPECTED_OPERANDS.get(program, 0)
    if files := arguments.operands[expected:]:
        raise RefusedError(f"{program} {files[0]}", Why.LOCAL_FILE)
    if program == "jq" and arguments.operands:
        _check_jq_program(arguments.operands[0])


def _check_jq_program(program: str) -> None:
    for token in _code_tokens(program):
        if why := REFUSED_IN_JQ.get(token):
            raise RefusedError(f"jq {token}", why)


def _code_tokens(program: str) -> Iterator[str]:
    """Skips the text of strings but not the code interpolated into them. A field, such as `.env`, keeps its dot."""
    scopes, position = [IN_CODE], 0
    while found := scopes[-1].search(program, position):
        token, position = found[0], found.end()
        if token in ("(", "\\("):
            scopes.append(IN_CODE)
        elif token == '"' and scopes[-1] is IN_CODE:
            scopes.append(IN_STRING)
        elif token in ('"', ")") and len(scopes) > 1:
            scopes.pop()
        elif scopes[-1] is IN_CODE:
            yield token
