"""An answer to a question, as GitHub shows it."""

from collections.abc import Mapping

from mergeops.core.evidence import Answer, Citation
from mergeops.report.comments import lines_url, render


def answer_comment(answer: Answer, repo_urls: Mapping[str, str]) -> str:
    """`repo_urls` gives the web address of each source; the main repository's is under the empty string."""

    def url(each: Citation) -> str:
        return lines_url(repo_urls[each.source], each.commit, each.path, each.start_line, each.end_line)

    links = {each.label: url(each) for each in answer.citations}
    links |= {each.label: f"{repo_urls[each.source]}/commit/{each.commit}" for each in answer.commits}
    body = render("answer", answer=answer, links=links, commit_url=f"{repo_urls['']}/tree/{answer.commit}")
    if not answer.investigation:
        return body
    from mergeops.report.investigations import stored_briefing

    briefing = stored_briefing(answer.investigation, repo_urls[""], with_next_step=not answer.proposed)
    if not answer.model:
        return briefing
    return f"{briefing}\n\n---\n\n**The model adds this.** It does not raise the confidence above.\n\n{body}"
