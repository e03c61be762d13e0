from mergeops.answers.cells import where_they_differ
from tests.answers.asking import compare
from tests.samples import deployment, example, kustomization


def overlays(staging, production, app="api"):
    """Each environment has manifests of its own, and a namespace that is named after it."""
    files = {}
    for environment, text in (("staging", staging), ("production", production)):
        files[f"apps/{app}/overlays/{environment}/app.yaml"] = text
        files[f"apps/{app}/overlays/{environment}/kustomization.yaml"] = kustomization(
            "app.yaml", namespace=f"shop-{environment}"
        )
    return files


def differences(result):
    return [(field.before, field.after) for each in result.changes for field in each.fields]


def test_both_sides_of_a_difference_have_their_lines(catalog_of):
    result = compare(catalog_of(example()), "checkout")
    (level,) = [field for each in result.changes for field in each.fields if "LOG_LEVEL" in field.path]
    assert (level.before, level.after) == ("debug", "info")
    assert level.before_source.startswith("charts/checkout/values-staging.yaml:")
    assert level.source.startswith("charts/checkout/values.yaml:")
    assert ("HorizontalPodAutoscaler", "added") in [(each.kind, each.change) for each in result.changes]


def test_names_are_folded_away(catalog_of):
    result = compare(catalog_of(overlays(deployment("api-staging"), deployment("api-production"))), "api")
    assert result.summary == "api is the same in staging and production, but for names."
    assert result.folded and not result.changes


def test_a_tag_that_names_the_environment_is_a_difference(catalog_of):
    catalog = catalog_of(overlays(deployment(image="api:staging"), deployment(image="api:production")))
    assert differences(compare(catalog, "api")) == [("api:staging", "api:production")]


def test_with_no_name_the_older_side_is_behind(catalog_of):
    files = {}
    for app, tags in {
        "a": ("1.10", "1.9"),
        "b": ("v2", "v3"),
        "c": ("1234abc", "9876fed"),
        "d": ("8.4", "8.4.9"),
        "e": ("1", "1"),
    }.items():
        files |= overlays(*(deployment(app, f"{app}:{tag}") for tag in tags), app)
    result = compare(catalog_of(files), None)
    assert [(each.app, each.behind) for each in result.versions] == [
        ("a", "production"),
        ("b", "staging"),
        ("c", None),
        ("d", None),
    ]


def test_with_no_name_another_image_or_a_missing_tag_is_a_difference(catalog_of):
    images = {"a": ("a:2.0", "a"), "b": ("valkey:8.0", "redis:7.0")}
    files = {}
    for app, sides in images.items():
        files |= overlays(*(deployment(app, each) for each in sides), app)
    versions = compare(catalog_of(files), None).versions
    assert {each.app: (each.first.value, each.second.value) for each in versions} == images
    assert not any(each.behind for each in versions)


def test_a_side_that_does_not_render_is_not_compared(catalog_of):
    assert compare(catalog_of(overlays(deployment(), "kind: [")), "api").status == "not_rendered"


def test_terraform_variables_that_are_unread_unknown_or_named_after_an_environment(catalog_of):
    names = ("staging_account", "production_account", "size", "zone", "unread")
    root = "".join(f'variable "{each}" {{}}\n' for each in names)
    root += (
        'resource "a_b" "c" {\n  all = length([var.staging_account, var.production_account, var.size, var.zone])\n}\n'
    )
    shared = "staging_account = 1\nproduction_account = 2\n"
    files = {"db/main.tf": root, "db/staging.tfvars": f"{shared}size = 1\nunread = 1\nzone = 1\n"}
    result = compare(catalog_of(files | {"db/production.tfvars": f"{shared}size = 2\nunread = 2\n"}), "db")
    assert differences(result) == [(1, 2)]
    assert [each.name for each in result.undecided] == ["var.zone"]


def test_a_table_shows_the_part_of_a_long_text_that_differs():
    start = "a line that both have\n" * 20
    assert where_they_differ(f"{start}level: debug\n", f"{start}level: info\n") == (
        " … level: debug … ",
        " … level: info … ",
    )
    assert [each[-3:] for each in where_they_differ("x" * 300 + "one", "x" * 300 + "two") if len(each) < 50] == [
        "one",
        "two",
    ]
