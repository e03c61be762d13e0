"""Reviews real bumps of chart versions, and compares the changed objects with two runs of `helm template`.

python -m tests.benchmarks.chart_bumps --bumps CLONE CHART ADDRESS SOURCE_CLONE FOLDER [--bumps ...]

Each version of CHART is packaged from FOLDER in the history of SOURCE_CLONE, without its optional dependencies, and
served on loopback. In both commits of a bump, the ADDRESS of its repository is replaced with the local one.
"""

import argparse
import posixpath
import subprocess
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

import yaml

from mergeops.core.resources import dig
from mergeops.core.settings import Settings
from mergeops.flows.review import compare, review_by_rules
from mergeops.repo.commands import git
from mergeops.repo.commits import commit_files
from mergeops.repo.config import RepoConfig
from mergeops.repo.history import changed_paths
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from tests.benchmarks.measure import print_table
from tests.fakes.charts import FakeChartHost

MAX_BUMPS = 5
MAX_COMMITS = 40


class ChartSource:
    def __init__(self, clone, folder):
        self._tip, self._folder = Snapshot(Path(clone), "HEAD", Redactor()), folder.strip("./")
        declaration = posixpath.join(self._folder, "Chart.yaml")
        commits = git(Path(clone), "log", "--first-parent", "-150", "--format=%H", "HEAD", "--", declaration).split()
        # The oldest commit with a version is the one that released it.
        self.commits = {
            yaml.safe_load(git(Path(clone), "show", f"{each}:{declaration}"))["version"]: each for each in commits
        }

    def files(self, version, name):
        snapshot = self._tip.at(self.commits[version])
        inside = {posixpath.relpath(each.path, self._folder or "."): each.path for each in snapshot.under(self._folder)}
        wanted = (
            each for each in inside if each == "values.yaml" or each.startswith(("templates/", "crds/", "files/"))
        )
        declared = yaml.safe_load(snapshot.content(inside["Chart.yaml"])) | {"dependencies": []}
        texts = {each: snapshot.content(inside[each]).decode() for each in wanted}
        return {f"{name}/{path}": text for path, text in (texts | {"Chart.yaml": yaml.safe_dump(declared)}).items()}


def release_in(snapshot, path, name):
    """The version, values and options with which a kustomization or a HelmRelease installs the chart."""
    for document in yaml.safe_load_all(snapshot.content(path)) if path in snapshot.files else ():
        for each in dig(document, "helmCharts") or ():
            if each["name"] == name:
                values = snapshot.content(posixpath.join(posixpath.dirname(path), each["valuesFile"])).decode()
                crds = ["--include-crds"] if each.get("includeCRDs") else []
                return each["version"], values, [each["releaseName"], "--namespace", each["namespace"], *crds]
        if dig(document, "spec", "chart", "spec", "chart") == name:
            spec = document["spec"]
            options = [spec.get("releaseName") or document["metadata"]["name"], "--include-crds"]
            return spec["chart"]["spec"]["version"], yaml.safe_dump(spec.get("values")), options
    return None


def bumps(tip, name, versions):
    """Commits that change one file, and in it the chart's version."""
    for commit in git(tip.directory, "log", f"-{MAX_COMMITS}", "--no-merges", "--format=%H", f"--grep={name}").split():
        sides = tip.at(f"{commit}^"), tip.at(commit)
        if len(paths := changed_paths(*sides)) == 1 and paths[0].endswith(".yaml"):
            old, new = releases = [release_in(each, paths[0], name) for each in sides]
            if old and new and old[0] != new[0] and {old[0], new[0]} <= versions:
                yield sides, paths[0], releases


def by_helm(host, name, release, scratch):
    version, values, options = release
    (archive := scratch / "chart.tgz").write_bytes(host.pages[f"/{name}-{version}.tgz"])
    command = ["helm", "template", options[0], archive, *options[1:], "--values", "-"]
    output = subprocess.run(command, input=values, capture_output=True, text=True, check=True).stdout
    return {(each["kind"], each["metadata"]["name"]): each for each in yaml.load_all(output, yaml.CBaseLoader) if each}


def is_test(body):
    """Whether a chart's tests are deployed is up to the controller, and no matter for `helm template`."""
    return "test" in (dig(body, "metadata", "annotations", "helm.sh/hook") or "")


def served_locally(sides, path, address, host):
    before, after = sides
    naming = git(before.directory, "grep", "-l", "-F", address, before.commit).splitlines()

    def moved(side, paths):
        return {each: side.content(each).replace(address.encode(), host.url.encode()) for each in paths}

    base = commit_files(before, moved(before, [each.partition(":")[2] for each in naming]), "Base", datetime.now(UTC))
    return base, commit_files(base, moved(after, [path]), "Bump", datetime.now(UTC))


def rows(clone, name, address, source, scratch):
    git(scratch, "clone", "--quiet", "--shared", "--bare", str(Path(clone).absolute()), "clone")
    found = list(bumps(Snapshot(scratch / "clone", "HEAD", Redactor()), name, source.commits.keys()))[:MAX_BUMPS]
    with FakeChartHost() as host:
        for version in {release[0] for *_, releases in found for release in releases}:
            host.publish(version, source.files(version, name), name)
        settings = Settings().model_copy(
            update={"fetch": True, "chart_hosts": {host.host}, "data_dir": scratch / "data"}
        )
        for sides, path, releases in found:
            old, new = (by_helm(host, name, each, scratch) for each in releases)
            tests = {key for key, body in (old | new).items() if is_test(body)}
            expected = {key for key in old | new if old.get(key) != new.get(key)} - tests
            base, head = served_locally(sides, path, address, host)
            start = time.process_time()
            review = review_by_rules(compare(settings, RepoConfig(), base, head))
            shown = {(each.kind, each.name) for each in review.changes if each.kind != "HelmRelease"} - tests
            bump = f"{name} {releases[0][0]} to {releases[1][0]}"
            agreement = "the same" if shown == expected else f"not {sorted(shown ^ expected)}"
            gaps = "; ".join(each.reason[:90] for each in review.not_reviewed) or "yes"
            yield Path(clone).name, bump, len(shown), agreement, gaps, f"{time.process_time() - start:.1f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bumps", nargs=5, action="append", required=True)
    table = []
    for clone, name, address, source_clone, folder in parser.parse_args().bumps:
        with tempfile.TemporaryDirectory() as scratch:
            table += rows(clone, name, address, ChartSource(source_clone, folder), Path(scratch))
    print_table(("Repository", "Bump", "Objects that change", "As by Helm", "Complete", "CPU seconds"), table)
    return 0 if table and all(row[3] == "the same" for row in table) else 1


if __name__ == "__main__":
    raise SystemExit(main())
