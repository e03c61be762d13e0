"""Clusters that both git and the lab's Argo CD know, and seeded generators over them. Nothing is deployed to them."""

from tests.samples import manifest

SITES = ("east", "west")


def cluster_secrets(run_name):
    return [_secret(run_name, site) for site in SITES]


def _name(run_name, site):
    return f"{run_name}_{site.title()}"


def _secret(run_name, site):
    data = {"name": _name(run_name, site), "server": f"https://{run_name}-{site}.invalid", "config": "{}"}
    labels = {"argocd.argoproj.io/secret-type": "cluster", "run": run_name, "site": site}
    own = {"annotations": {"example.com/zone": "a"}} if site == "east" else {}
    secret = manifest("Secret", f"{run_name}-{site}", stringData=data | ({"project": "default"} if own else {}))
    return secret | {"metadata": secret["metadata"] | {"namespace": "argocd", "labels": labels, **own}}


def over_clusters(case, is_go, sites):
    """A generator that adds a cluster to each entry of the list `sites`, and expressions for what it gives."""
    expressions = [_inserting(each, is_go) for each in ("name", "nameNormalized", "server", "project", "values.label")]
    zone = "{{ toJson .metadata.annotations }}" if is_go else "{{metadata.annotations.example.com/zone}}"
    expressions += [_inserting("metadata.labels.site", is_go), *([zone] if case.chance() else [])]
    shape = case.pick("first", "second", "second", "merge", "merge")
    if shape == "first":
        name = case.pick("in-cluster", _name(case.run_name, "east"))
        chosen = {"clusters": {"values": {"label": case.word()}}, "selector": {"matchLabels": {"name": name}}}
        return {"matrix": {"generators": [chosen, sites]}}, expressions
    if shape == "second":
        second = selecting(case, is_go, site=_inserting("site", is_go))
        if is_go and case.chance(0.5):
            second["clusters"]["flatList"] = True
            expressions = ["{{ range .clusters }}{{ .name }} {{ .values.label }} {{ toJson .metadata }}{{ end }}"]
        return {"matrix": {"generators": [sites, second]}}, expressions
    elements = [
        {"name": _name(case.run_name, site), "site": site, "color": case.word(), "tier": "gold", "size": "3"}
        for site in SITES
    ]
    elements[0] |= case.some({"values": {"label": case.word()}}, 0.5)
    override = selecting(case, is_go, site="west")
    generators = [selecting(case, is_go), {"list": {"elements": elements}}, override]
    return {"merge": {"mergeKeys": ["name"], "generators": generators}}, expressions


def selecting(case, is_go, **labels):
    requirement = case.pick({"key": "site", "operator": "Exists"}, {"key": "a", "operator": "NotIn", "values": ["b"]})
    selector = {"matchLabels": {"run": case.run_name, **labels}} | case.some({"matchExpressions": [requirement]})
    return {"clusters": {"selector": selector, "values": {"label": f"{case.word()}-{_inserting('name', is_go)}"}}}


def _inserting(parameter, is_go):
    return f"{{{{ {'.' if is_go else ''}{parameter} }}}}"
