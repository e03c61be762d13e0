"""Gets a chart that a release names by its address: an archive, or a folder of a git repository."""

import posixpath

from mergeops.apps.chart_archives import unpacked
from mergeops.apps.targets import RemoteChart
from mergeops.apps.tree import Mount, Tree
from mergeops.integrations.helmfile.release.chart import ARCHIVE, GIT_FOLDER
from mergeops.remote.fetcher import Fetcher
from mergeops.remote.sources import RemoteSource, web_url


def is_addressed(chart: RemoteChart) -> bool:
    return bool(ARCHIVE.search(chart.repository) or GIT_FOLDER.fullmatch(chart.repository))


def mounted(tree: Tree, chart: RemoteChart, fetcher: Fetcher) -> tuple[Tree, str]:
    """The tree with the chart's files in it, and the folder that holds them."""
    address, folder = chart.repository, ""
    if in_git := GIT_FOLDER.fullmatch(address):
        folder = in_git["folder"] or ""
        mount = Mount(
            f"{in_git['repository']}@{chart.version}", fetcher.repository(in_git["repository"], chart.version)
        )
    elif address in tree.files:
        mount = Mount(address, unpacked(tree.content(address)))
    else:
        # Trust goes to the folder that holds the archives, so that a new version is read too.
        source = RemoteSource.of(posixpath.dirname(address).partition("/releases/download/")[0])
        files = unpacked(fetcher.download(source, web_url(address)).body)
        mount = Mount(address, fetcher.trust_files(files, address))
    tree = tree.mounting(mount)
    return tree, tree.resolve(tree.joined(mount.root, folder))
