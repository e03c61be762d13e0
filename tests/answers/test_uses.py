from tests.answers.asking import source, uses
from tests.answers.test_get import helm_release
from tests.samples import deployment, dump, example, manifest

READS_DB = {"envFrom": [{"secretRef": {"name": "db"}}]}


def test_a_secret_has_its_users_its_definition_and_their_owners(catalog_of):
    catalog = catalog_of(
        {
            "api/a.yaml": deployment(**READS_DB),
            "web/a.yaml": deployment("web", envFrom=[{"configMapRef": {"name": "db"}}, {"secretRef": {"name": "db2"}}]),
            "store/a.yaml": dump(manifest("Secret", "db")),
            "CODEOWNERS": "/api/ @acme/api\n",
        }
    )
    result = uses(catalog, "Secret/db")
    assert [(each.app, source(catalog, each), each.owners) for each in result.uses] == [
        ("api", ("api/a.yaml", "name: db"), ["@acme/api"])
    ]
    assert [each.resource for each in result.definitions] == ["Secret/db"]


def test_other_kinds_of_thing(catalog_of):
    catalog = catalog_of(example())
    for thing, app in [
        ("service cart-store", "checkout"),
        ("image registry.example.com/acme/catalog", "catalog"),
        ("host checkout.shop.example.com", "checkout"),
        ("LOG_LEVEL", "checkout"),
        ("var.log_retention_days", "terraform"),
        ("module database", "terraform"),
    ]:
        assert app in {each.app for each in uses(catalog, thing).uses}, thing


def test_nothing_is_called_unused_while_a_chart_is_unread(catalog_of):
    assert uses(catalog_of({"api/a.yaml": deployment()}), "Secret/db").status == "not_found"
    assert uses(catalog_of(helm_release()), "Secret/db").status == "not_rendered"


def test_a_secret_cannot_be_guessed(catalog_of):
    catalog = catalog_of({"api/a.yaml": deployment(env=[{"name": "DB_PASSWORD", "value": "xyzzy-0815-plugh"}])})
    assert not uses(catalog, "xyzzy-0815-plugh").uses


def test_a_definition_and_a_use_of_one_name_each_have_their_own_line(catalog_of):
    made = manifest("ExternalSecret", "db", "external-secrets.io/v1", spec={"target": {"name": "db"}})
    catalog = catalog_of({"api/a.yaml": deployment(**READS_DB), "api/secret.yaml": dump(made)})
    result = uses(catalog, "Secret/db")
    assert [each.path for each in (*result.uses, *result.definitions)] == ["api/a.yaml", "api/secret.yaml"]


def test_what_makes_a_secret_does_not_use_it(catalog_of):
    made = manifest("Certificate", "web", "cert-manager.io/v1", spec={"secretName": "web-tls"})
    result = uses(catalog_of({"api/a.yaml": dump(made)}), "Secret/web-tls")
    assert (result.summary, result.definitions[0].field) == ("Nothing refers to `web-tls`.", "spec.secretName")


def test_a_remote_module_has_its_callers(catalog_of):
    root = 'module "eks" {\n  source = "terraform-aws-modules/eks/aws"\n}\noutput "a" {\n  value = module.eks.id\n}\n'
    catalog = catalog_of({"cluster/main.tf": root})
    assert {each.line for each in uses(catalog, "module eks").uses} == {1, 2, 5}


def test_a_service_is_used_only_through_its_addresses_in_the_cluster(catalog_of):
    inside = {"A": "db:5432", "B": "postgres://app@db/x", "C": "db.data.svc.cluster.local", "DB_HOST": "db"}
    outside = {"E": "https://db.example.com", "F": "https://db.com", "G": "db", "H": "my-db:5432", "I": "acme/db:1"}
    variables = [{"name": name, "value": value} for name, value in (inside | outside).items()]
    catalog = catalog_of({"api/a.yaml": deployment(image="db:1", env=variables, pod={"serviceAccountName": "db"})})
    assert {each.value for each in uses(catalog, "Service/db").uses} == set(inside.values())


def test_a_use_in_a_list_has_its_own_items_line(catalog_of):
    catalog = catalog_of({"api/a.yaml": deployment(args=["--quiet", "--peer=shop.example.com"])})
    (use,) = uses(catalog, "shop.example.com").uses
    assert (use.value, source(catalog, use)[1]) == ("--peer=shop.example.com", "- --peer=shop.example.com")


def test_the_wording_of_a_kind_never_makes_a_thing_look_unused(catalog_of):
    catalog = catalog_of({"api/a.yaml": deployment(**READS_DB)})
    for thing in ("secrets db", "secrets/db", "Secrets/db", "db secret", "the db secret", "the db", "secret `db`"):
        assert [each.app for each in uses(catalog, thing).uses] == ["api"], thing
    assert uses(catalog, "secert db").status == "ambiguous"
    assert uses(catalog, "db config map").status == uses(catalog, "Issuer/gone").status == "not_found"
