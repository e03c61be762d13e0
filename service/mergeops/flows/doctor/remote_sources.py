"""Says which remote sources the server reads, and checks that each login to one can be used. It contacts no host."""

from collections.abc import Iterator

from mergeops.core.clusters import matches
from mergeops.core.remote_settings import HostCredential
from mergeops.core.settings import Settings
from mergeops.core.wording import listed
from mergeops.flows.doctor.diagnostics import DiagnosticResult, failed, ok, warning
from mergeops.remote.sources import RemoteSource

NAME = "remote sources"


def check_remote_sources(settings: Settings) -> Iterator[DiagnosticResult]:
    if not settings.fetch:
        yield ok(NAME, "MERGEOPS_FETCH turns them off, so what needs one is not reviewed.")
        return
    if settings.chart_hosts:
        yield ok(NAME, f"They are read only from {listed(sorted(settings.chart_hosts))}, even after a redirect.")
    else:
        yield ok(NAME, "Those that a default branch names are read, and those that a writer asks for.")
    yield from (_check_login(each, settings) for each in settings.credentials)


def _check_login(credential: HostCredential, settings: Settings) -> DiagnosticResult:
    name, password = f"login to {credential.host}", credential.password
    if not password.value:
        place = f"the file {password.file}" if password.file else f"the variable {password.variable}"
        return failed(name, f"Its password is in {place}, which is empty or cannot be read.", "Put the password there.")
    host = RemoteSource.of(credential.host).api_host
    if settings.chart_hosts and not matches(host, settings.chart_hosts):
        return failed(name, "Its host is never read.", f"Add {host} to MERGEOPS_CHART_HOSTS.")
    if not (users := sorted(each for each in settings.repos if matches(each, credential.repos))):
        return warning(name, "It is bound to no repository on the allow-list.", "Correct its `repos`.")
    return ok(name, f"It may be used in {listed(users)}, but never in a public repository.")
