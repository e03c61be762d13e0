"""`mergeops doctor`"""

from collections import Counter
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from mergeops.cli.progress import with_progress
from mergeops.cli.terminal import NEGATIVE_VERDICT, UNFINISHED, JsonOption, say, say_json

if TYPE_CHECKING:
    from mergeops.flows.doctor.diagnostics import DiagnosticResult

# In the order of the summary.
COLORS = {"failed": "red", "unknown": "yellow", "warning": "yellow", "ok": None, "skipped": None}
EXIT_CODES = {"ok": 0, "failed": NEGATIVE_VERDICT, "incomplete": UNFINISHED}
INDENT = " " * 9


def doctor(
    timeout: Annotated[float, typer.Option(min=0.1, max=3600, metavar="SECONDS", help="For each check.")] = 60,
    as_json: JsonOption = False,
) -> None:
    """Check everything that the server depends on, and say how to fix what is wrong. Run it where the server runs."""
    from mergeops.flows.doctor.diagnostics import verdict
    from mergeops.flows.doctor.examination import examine

    results = []
    for result in with_progress("Checking", examine(timeout)):
        results.append(result)
        if not as_json:
            _print(result)
    if as_json:
        say_json({"status": verdict(results), "checks": [asdict(each) for each in results]})
    else:
        counts = Counter[str](each.status for each in results)
        say(f"\n{', '.join(f'{counts[each]} {each}' for each in COLORS if counts[each])}.", bold=True)
    raise typer.Exit(EXIT_CODES[verdict(results)])


def _print(result: "DiagnosticResult") -> None:
    status = result.status.upper() if result.status == "failed" else result.status
    line = f"{status:{len(INDENT)}}{result.name}: {' '.join(result.detail.split())}"
    say(line, color=COLORS[result.status], dim=result.status == "skipped")
    if result.fix:
        say(f"{INDENT}Fix: {result.fix}")
