"""A release's chart may be in a chart repository, a registry, an archive or a git repository."""

import pytest

from tests.fakes.charts import FakeChartHost
from tests.samples import archive, chart, deployment

HELMFILE = """repositories:
- {name: acme, url: "URL"}
- {name: registry, url: "HOST/charts", oci: true}
releases:
- {name: api, namespace: shop, CHART}
"""


def version(number):
    return chart("api", deployment(image=f"api:{number}"), version=number)


@pytest.fixture
def host(fetching):
    with FakeChartHost() as fake:
        for number in ("1.0.0", "1.1.0"):
            fake.publish(number, version(number))
        yield fake


def helmfile(host, written):
    return HELMFILE.replace("CHART", written).replace("URL", host.url).replace("HOST", host.host)


def image_changes(review):
    assert review.not_reviewed == []
    return [(field.before, field.after) for each in review.changes for field in each.fields]


@pytest.mark.parametrize(
    "written",
    [
        "chart: acme/api, version: VERSION",
        "chart: registry/api, version: VERSION",
        'chart: "oci://HOST/charts/api:VERSION"',
        'chart: "URL/api-VERSION.tgz"',
        'chart: "git::GIT@api?ref=vVERSION"',
    ],
)
def test_a_new_version_shows_as_a_change_to_objects(reviewed, host, git_host, written):
    address = git_host.release("acme/charts", **{f"v{each}": version(each) for each in ("1.0.0", "1.1.0")})
    text = helmfile(host, written.replace("GIT", address))
    review = reviewed(*({"helmfile.yaml": text.replace("VERSION", each)} for each in ("1.0.0", "1.1.0")))
    assert image_changes(review) == [("api:1.0.0", "api:1.1.0")]


def test_the_lock_file_decides_within_a_range(reviewed, host):
    lock = "dependencies:\n- {name: api, repository: x, version: 1.0.0}\n"
    base = {"helmfile.yaml": helmfile(host, "chart: acme/api, version: ^1.0.0"), "helmfile.lock": lock}
    assert image_changes(reviewed(base, {"helmfile.lock": lock.replace("1.0.0", "1.1.0")})) == [
        ("api:1.0.0", "api:1.1.0")
    ]


def test_an_archive_in_the_repository_is_rendered(reviewed):
    base = {"helmfile.yaml": "releases: [{name: api, chart: ./api.tgz}]\n", "api.tgz": archive(version("1.0.0"))}
    assert image_changes(reviewed(base, {"api.tgz": archive(version("1.1.0"))})) == [("api:1.0.0", "api:1.1.0")]


def test_a_chart_that_is_not_fetched_has_its_values_judged_and_its_login_hidden(reviewed):
    address = "git::https://me:hunter2@example.com/a/b.git@api?ref=v1&sshkey=AAAA"
    text = f"releases: [{{name: api, chart: '{address}', values: [v.yaml]}}]\n"
    review = reviewed({"v.yaml": "a: 1\n"}, {"helmfile.yaml": text, "v.yaml": "hostNetwork: true\n"})
    assert ("v.yaml" in [each.path for each in review.findings], review.complete) == (True, False)
    assert not any(each in review.model_dump_json() for each in ("hunter2", "AAAA"))
