"""Every check that applies to the settings and to their role."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from mergeops.apps.render import sandbox
from mergeops.core.errors import InputError
from mergeops.core.settings import Settings, load_settings
from mergeops.flows.doctor import clusters, github_app, model, programs, repository, server
from mergeops.flows.doctor.diagnostics import Diagnostic, DiagnosticResult, failed, run_checks, skipped
from mergeops.flows.doctor.remote_sources import check_remote_sources
from mergeops.flows.doctor.write_access import check_reader_cannot_write
from mergeops.github.app import GitHubApp
from mergeops.secrets.redactor import Redactor


def examine(seconds: float) -> Iterator[DiagnosticResult]:
    """Changes nothing that starting the server would not."""
    try:
        settings = load_settings()
    except InputError as error:
        fix = "Correct it and run doctor again: all but the programs depend on the settings."
        secrets, checks = [], [_known(failed("settings", str(error), fix)), *programs.checks({})]
    else:
        sandbox.protect(settings.private_paths())
        secrets, checks = settings.secrets(), list(_checks(settings, seconds))
    redact = Redactor(secrets).text
    for each in run_checks(checks, seconds):
        yield replace(each, detail=redact(each.detail), fix=each.fix and redact(each.fix))


def _checks(given: Settings, seconds: float) -> Iterator[Diagnostic]:
    yield Diagnostic("settings", partial(server.check_settings, given))
    settings = given.for_role()
    yield Diagnostic("release", server.check_release)
    yield from programs.checks({} if settings.role == "applier" else settings.commands)
    yield Diagnostic("confinement", programs.check_confinement)
    for scanner, its_settings in settings.scanners.items() if settings.role != "applier" else ():
        yield Diagnostic(f"scanner {scanner}", partial(programs.check_scanner, scanner, its_settings))
    yield Diagnostic("remote sources", partial(check_remote_sources, settings))
    yield Diagnostic("data directory", partial(server.check_data_directory, settings))
    yield Diagnostic("database", partial(server.check_database, settings))
    yield from model.checks(settings, seconds)
    yield from _github_checks(settings, seconds)
    yield Diagnostic("bindings", partial(clusters.check_bindings, settings))
    for name, cluster in settings.clusters.items():
        yield Diagnostic(f"cluster {name}", partial(clusters.check_cluster, settings, name))
        yield Diagnostic(f"cluster {name}: reader cannot write", partial(check_reader_cannot_write, settings, name))
        yield from clusters.system_checks(name, cluster)
    yield Diagnostic("alert receivers", partial(server.check_receivers, settings))
    yield Diagnostic("plugins", partial(server.check_extensions, settings))


def _github_checks(settings: Settings, seconds: float) -> Iterator[Diagnostic]:
    try:
        app = GitHubApp(settings)
    except InputError as error:
        yield _known(github_app.unusable(settings, error))
        yield _known(skipped("webhook, clone and branch protection", "They are checked as the App."))
        return
    yield Diagnostic("App", partial(github_app.check_app, app))
    yield Diagnostic("installations", partial(github_app.check_installations, app, settings))
    if settings.role == "applier":
        yield _known(skipped("webhook", "The reader receives it. Run doctor there too."))
    else:
        yield Diagnostic("webhook", partial(github_app.check_webhook, app, settings))
        yield Diagnostic("webhook deliveries", partial(github_app.check_deliveries, app))
    for name in sorted(settings.repos_and_their_links()):
        yield Diagnostic(name, partial(repository.check_repository, app, settings, name, seconds))


def _known(result: DiagnosticResult) -> Diagnostic:
    return Diagnostic(result.name, lambda: [result])
