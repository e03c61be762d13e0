import json

import pytest

from mergeops.tools.servers import built_in_tools
from mergeops.tools.toolbox import Toolbox
from tests.fakes.charts import FakeChartHost, large_index
from tests.samples import application, chart

VALUES = """\
# How many pods.
size: 1
debug: false

## The image.
image:
  # Never latest.
  tag: "1.0"
  pullSecrets:
  - first
  # - second

# About the next one.
auth: &auth
  password: hunter2-Zq7
  existingSecret: ""
other: *auth
"""
SCHEMA = {
    "definitions": {"image": {"type": "object", "properties": {"tag": {"type": "string", "minLength": 1}}}},
    "properties": {"size": {"type": "integer"}, "image": {"$ref": "#/definitions/image"}},
}
README = """\
# Cache
Fast.
## Upgrading
```sh
# not a heading
```
### To 2.0
Rename it.
## Parameters
| size  | pods |
"""


def cache(version="1.0.0", folder="cache", **files):
    own = {
        "values.yaml": VALUES,
        "values.schema.json": json.dumps(SCHEMA),
        "README.md": README,
        "UPGRADE.md": "Back up.",
    }
    declared = {"version": version, "appVersion": "7.2", "description": "A key-value store", "keywords": ["redis"]}
    return chart(folder, **declared) | {f"{folder}/{path}": text for path, text in (own | files).items()}


def body(result):
    assert not result.is_error and result.evidence, result.text
    return result.text.partition("\n")[2]


@pytest.fixture(params=["http", "oci", "git", "git on Windows"])
def read(request, host, tools_for):
    """Calls a tool on the same chart, wherever it is."""
    host.publish("1.0.0", cache(), "cache")
    files = cache(folder="charts/cache")
    if request.param == "git on Windows":
        files = {path: "\ufeff" + text.replace("\n", "\r\n").rstrip() for path, text in files.items()}
    use, repository = tools_for(files), {"http": host.url, "oci": f"oci://{host.host}/charts"}.get(request.param)
    where = {"chart": "cache", "repository": repository} if repository else {"chart": "charts/cache/"}
    return lambda tool, **arguments: body(use(tool, **where, **arguments))


def test_reads_each_part_of_a_chart(read):
    assert "top-level values: size, debug, image, auth, other" in read("get_chart")
    assert read("get_chart_values", key="size") == "# How many pods.\nsize: 1"
    assert read("get_chart_values", key="image") == VALUES[VALUES.index("## The") : VALUES.index("\n\n# About")]
    assert read("get_chart_values", matching="existing") == 'auth.existingSecret: ""\nother.existingSecret: ""'
    assert all("hunter2" not in read("get_chart_values", key=key) for key in (None, "auth.password", "other"))
    assert read("get_chart_schema", key="image.tag") == "type: string\nminLength: 1"
    assert read("get_chart_readme", section="upgrading").endswith("### To 2.0\nRename it.")
    assert "UPGRADE.md" in read("get_chart") and read("get_chart_readme", file="UPGRADE.md") == "Back up."
    assert read("get_chart_readme", matching="SIZE") == "| size | pods |"


def test_long_parts_are_outlined(host, use):
    keys = [f"part{number}" for number in range(50)]
    files = {
        "values.yaml": "".join(f"# {'words ' * 60}\n{key}: {{a: 1, b: 2}}\n" for key in keys),
        "values.schema.json": json.dumps({"properties": {key: {"type": "object", "title": "x" * 400} for key in keys}}),
        "README.md": "".join(f"## {key}\n{'words ' * 200}\n" for key in keys),
    }
    host.publish("1.0.0", cache(**files), "cache")
    for part, last in {
        "values": "part49: (2 keys)",
        "schema": "part49 | object | - | -",
        "readme": "## part49",
    }.items():
        text = body(use(f"get_chart_{part}", chart="cache", repository=host.url))
        assert text.endswith(last) and len(text) < 3000


def test_looks_up_every_page_of_a_registrys_tags(host, use):
    for version in ("1.9.0", "1.10.0+b7", "2.0.0-rc.1", "1.2.0", "1.3.0"):
        host.publish(version, cache(version), "cache")
    text = body(use("get_chart", chart="cache", repository=f"oci://{host.host}/charts"))
    assert "version: 1.10.0+b7" in text and "published: 2.0.0-rc.1, 1.10.0+b7, 1.9.0, 1.3.0, 1.2.0\n" in text


def test_searches_its_own_charts_and_the_repositories_that_it_uses(host, tools_for):
    for version in ("1.9.0", "1.10.0", "2.0.0-rc.1"):
        host.publish(version, cache(version), "cache")
    host.publish("3.0.0", chart("redis", version="3.0.0", deprecated=True), "redis")
    host.publish("1.0.0")
    with FakeChartHost() as other:
        apps = {
            f"apps/{name}.yaml": application(name, repoURL=url, chart="api", targetRevision="1.0.0")
            for name, url in (("one", host.url), ("two", other.url))
        }
        text = tools_for(apps | cache(folder="charts/store"))("search_charts", query="Redis").text
    assert "charts/store | 1.0.0 | 7.2 | A key-value store" in text
    assert "description\nredis | 3.0.0 | - | DEPRECATED.\ncache | 1.10.0 | 7.2 | A key-value store\n" in text
    assert f"{other.host} is not in MERGEOPS_CHART_HOSTS" in text and not other.requests
    assert "api |" not in text


def test_a_search_of_many_charts_is_bounded(host, use):
    host.pages["/index.yaml"] = large_index(120, 3)
    rows = body(use("search_charts", query="store-11 database", repository=host.url)).split("\n")
    assert rows[1].startswith("store-11 | 1.2.0 | 7.2.4 | store-11 is") and len(rows) == 12
    assert body(use("search_charts", repository=host.url)).endswith("and 95 more, 120 in all")


@pytest.mark.parametrize(
    "index",
    [
        b'{"entries": {"empty": null, "api": [{"version": "1.10", "description": "Fast", "more": {"version": "9"}}]}}',
        b"\xef\xbb\xbf---\r\nentries:\r\n  old:\r\n  - {description: &d Fast}\r\n"
        b"  api:\r\n  - version: 1.10\r\n    description: *d",
    ],
)
def test_an_index_in_another_style(host, use, index):
    host.pages["/index.yaml"] = index
    assert body(use("search_charts", repository=host.url)).split("\n")[1:] == ["api | 1.10 | - | Fast"]


@pytest.mark.parametrize("index", [b"", b"<html></html>", b"entries: [1]", b"entries: {a: [{b: [", b"\xff\x00"])
def test_what_is_no_index_is_named(host, use, index):
    host.pages["/index.yaml"] = index
    assert "did not answer as a chart repository does" in use("search_charts", repository=host.url).text


@pytest.mark.parametrize("tool", ["search_charts", "get_chart", "get_chart_values", "get_chart_readme"])
def test_no_tool_reaches_a_host_that_is_not_allowed(host, use, tool):
    named = {} if tool == "search_charts" else {"chart": "api"}
    with FakeChartHost() as other:
        host.redirects["/index.yaml"] = f"{other.url}/index.yaml"
        for repository in (other.url, host.url):
            assert "is not in MERGEOPS_CHART_HOSTS" in use(tool, repository=repository, **named).text
    assert other.requests == []


def test_a_host_that_is_down_is_named(host, use):
    host.is_down = True
    assert use("search_charts", repository=host.url).unavailable == [
        f"The chart repository {host.url} cannot be read: {host.host} answered 503."
    ]


def test_with_nothing_configured_there_are_no_tools(workspace_of):
    assert Toolbox(workspace_of(cache()), built_in_tools("helm").tools).definitions() == []


def test_mistakes_say_what_there_is(host, tools_for):
    host.publish("1.0.0", cache(), "cache")
    use, remote = tools_for(chart("charts/api")), {"chart": "cache", "repository": host.url}
    assert use("get_chart", chart="cache").text.endswith("Those here: charts/api")
    assert use("get_chart", **remote, version="2.0.0").text.endswith("its newest are 1.0.0.")
    assert use("get_chart", chart="cash", repository=host.url).text.endswith("no chart called cash.")
    assert use("get_chart_schema", **remote, key="replicas").text.endswith("it has: size, image")
    assert use("get_chart_readme", **remote, section="tls").text.endswith("Cache; Upgrading; To 2.0; Parameters")
    assert "no index to search" in use("search_charts", repository=f"oci://{host.host}/charts").text
    assert "leads outside the repository" in use("get_chart", chart="../other").text


def test_rendering_shows_whether_a_value_took_effect(host, use):
    host.publish("1.0.0", cache(), "cache")
    place = {"chart": "cache", "repository": host.url, "release": "sessions", "namespace": "shop"}
    assert body(use("render_chart", **place, values={"size": 2, "image": {"tags": "2"}})).split("\n")[1:] == [
        "Deployment/sessions | shop | 2 | api:",
        "Not among the chart's defaults, so perhaps ignored: image.tags",
    ]
    assert "cannot be rendered" in use("render_chart", **place, values={"size": "two"}).text
