"""An exact answer, as GitHub shows it: tables whose cells link to their lines."""

import re

from mergeops.answers.cells import Cell
from mergeops.answers.prose import remarks
from mergeops.answers.results import Result
from mergeops.answers.tables import tables_of
from mergeops.report import markdown
from mergeops.report.comments import lines_url, render
from mergeops.report.split import fit_comment

MAX_OPEN_ROWS = 30


def exact_comment(result: Result, repo_url: str) -> str:
    def cell(each: Cell) -> str:
        if each.line:
            written = markdown.link(each.text, lines_url(repo_url, result.commit, *each.line, each.line.line))
        elif each.commit or each.pull:
            written = markdown.link(
                each.text, f"{repo_url}/commit/{each.commit}" if each.commit else f"{repo_url}/pull/{each.pull}"
            )
        else:
            written = markdown.code(each.text) if each.is_code else markdown.plain(each.text)
        # Even in code, a bar would end the cell.
        return re.sub(r"\\*\|", r"\\|", written)

    body = render(
        "exact",
        result=result,
        tables=tables_of(result),
        remarks=list(remarks(result)),
        cell=cell,
        max_open_rows=MAX_OPEN_ROWS,
        commit_url=f"{repo_url}/tree/{result.commit}",
    )
    return fit_comment(body, "The rest does not fit here. Name an environment or a field, or use the command line.")
