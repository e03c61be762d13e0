"""Seeded Applications and ApplicationSets."""

import json

from tests.lab.rendering.clusters import over_clusters, selecting
from tests.lab.rendering.folder_sources import kustomized_folder, plain_folder
from tests.lab.rendering.helm_sources import REPORT, chart_from_host, local_chart
from tests.samples import dump

TOOLS = {"helm": local_chart, "kustomize": kustomized_folder, "directory": plain_folder}
TAG = "v1.0.0"
GO_EXPRESSIONS = (
    "{{ .color }}",
    "{{ .size }}",
    "{{ .color | upper | trunc 3 }}",
    '{{ if eq .tier "gold" }}first{{ else }}second{{ end }}',
    '{{- range $n, $each := splitList "0" .color }}{{ $n }}:{{ $each }};{{ end -}}',
    '{{ dig "extra" "deep" "none" . }}',
    '{{ index . "absent" | default "fallback" }}',
    '{{ printf "%s/A_b.C" .color | normalize }}',
    '{{ cat .color "Feature/one.two" "and more" | slugify 17 }}',
    '{{ cat .color "Feature/one.two" "and more" | slugify 17 false }}',
    '{{ slugify (cat .tier "X") }}',
    "{{ with .tier }}{{ . }}-{{ $.color }}{{ end }}{{/* it's .a.b */}}",
    '{{ toYaml (dict "a" .color) }} {{ (fromYaml "k: v").k }}',
    '{{ "{{ .Release.Name }}" }}',
)
MISSING_KEYS = ("{{ .absent }}", "{{ .absent.deeper }}", '{{ .absent | default "x" }}', "{{ if .absent }}y{{ end }}")
LEGACY_EXPRESSIONS = (
    "{{color}}",
    "{{ color }}-{{tier}}",
    "{{size}}",
    "{{absent}}",
    "{{ .Release.Name }}",
    "{{extra.deep}}",
)


def build(case):
    (_application_set if case.chance(0.2) else _application)(case)
    return case


def _source(case, tool, folder):
    source = {"repoURL": case.url, "path": f"{case.root}/{folder}"}
    source |= case.some({"targetRevision": case.pick(*["HEAD", "main"] * 6, TAG)}, 0.7)
    options = TOOLS[tool](case, folder)
    return source | ({tool: options} if case.chance(0.9) else {})


def _application(case):
    spec = {"project": "default", "destination": case.destination()}
    source = _source(case, case.pick("helm", "helm", "kustomize", "kustomize", "directory"), "app")
    lender = {"repoURL": case.url, "ref": "settings", "targetRevision": source.get("targetRevision", "HEAD")}
    shape = case.pick(*["source"] * 14, "sources", "sources", "sources", "sources", "host", "hydrator")
    if shape == "source":
        spec["source"] = source
    elif shape == "host":
        spec["sources"] = [chart_from_host(case), lender | {"targetRevision": "HEAD"}]
    elif shape == "hydrator":
        synced = {"targetBranch": "hydrated", "path": case.name}
        spec["sourceHydrator"] = {"drySource": {"targetRevision": "HEAD", **source}, "syncSource": synced}
    else:
        if "helm" in source:
            source["helm"]["valueFiles"].append(f"$settings/{case.root}/settings/values.yaml")
        case.write("later/again.yaml", case.config_map(case.pick("a", "guarded", "one")))
        spec["sources"] = [source, lender, {"repoURL": case.url, "path": f"{case.root}/later"}]
    case.own("Application", spec)


def _application_set(case):
    is_go = case.chance(0.65)
    case.write("chart/Chart.yaml", {"apiVersion": "v2", "name": "chart", "version": "1.0.0"})
    case.write("chart/templates/report.yaml", REPORT)
    generator, expressions = _generator(case, is_go)
    options = case.some({"goTemplateOptions": [f"missingkey={case.pick('error', 'error', 'zero')}"]}, 0.5)
    expressions += case.random.sample(GO_EXPRESSIONS if is_go else LEGACY_EXPRESSIONS, 3)
    expressions += [case.pick(*MISSING_KEYS)] if is_go and case.chance(0.25) else []
    site, color = ("{{ .site }}", "{{ .color }}") if is_go else ("{{site}}", "{{color}}")
    if not is_go and case.chance(0.3):
        generator, site, color = selecting(case, is_go), "{{metadata.labels.site}}", "{{values.label}}"
    values = {f"key{n}": each for n, each in enumerate(expressions)} | {f"by-{color}": case.word()}
    source = {"repoURL": case.url, "path": f"{case.root}/chart", "helm": {"valuesObject": values}}
    template = {
        "metadata": {"name": f"{case.name}-{site}", "labels": {"color": color}},
        "spec": {"project": "default", "source": source, "destination": case.destination()},
    }
    spec = {"generators": [generator], "template": template, **({"goTemplate": True, **options} if is_go else {})}
    if case.chance(0.6):
        (settings,) = (each for kind, each in generator.items() if kind != "selector")
        own_source = {"repoURL": "", "helm": {"releaseName": f"{case.name}-{site}-own"}}
        own_spec = {"project": "", "destination": {"namespace": case.word()}, "source": own_source}
        settings["template"] = {"metadata": {"labels": {"own": color}}, "spec": own_spec}
    if is_go and case.chance(0.4):
        parameters = {"spec": {"project": "other", "source": {"helm": {"parameters": [{"name": "p", "value": color}]}}}}
        finalizers = dump({"metadata": {"finalizers": ["example.com/keep"], "labels": {"color": None}}})
        spec["templatePatch"] = f'{{{{- if eq .tier "gold" }}}}\n{dump(parameters)}{{{{- end }}}}\n{finalizers}'
    case.own("ApplicationSet", spec | case.some({"syncPolicy": {"preserveResourcesOnDeletion": True}}))


def _generator(case, is_go):
    """Gives `site`, `color`, `tier` and `size` for two or three sites, and expressions for what else it gives."""
    kind = case.pick("list", "list", "files", "matrix", "matrix", "merge", "clusters", "clusters", "clusters")
    if kind == "list":
        generator, expressions = _list(case, is_go), []
    elif kind == "files":
        generator, expressions = _files(case, is_go)
    elif kind == "clusters":
        generator, expressions = over_clusters(case, is_go, _list(case, is_go))
    elif kind == "matrix":
        first, (second, expressions) = _list(case, is_go), _directories(case, is_go)
        generator = {"matrix": {"generators": [first, second]}}
    else:
        first, expressions = _files(case, is_go)
        second = {"list": {"elements": [{"site": "east", "color": case.word()}, {"site": "nowhere", "color": "x"}]}}
        generator = {"merge": {"mergeKeys": ["site"], "generators": [first, second]}}
    selectors = (
        {"matchLabels": {"tier": "gold"}},
        {"matchExpressions": [{"key": "site", "operator": "NotIn", "values": ["west"]}]},
    )
    return generator | case.some({"selector": case.pick(*selectors)}), expressions


def _site(case, name, *, may_nest):
    site = {"site": name, "color": case.word(), "tier": "gold" if name == "east" else case.pick("gold", "iron")}
    return site | (
        {"size": case.pick(3, 1234567, 0.5, True), "extra": {"deep": case.word()}} if may_nest else {"size": "3"}
    )


def _list(case, is_go):
    sites = [_site(case, name, may_nest=is_go) for name in ("east", "west")]
    if case.chance():
        return {"list": {"elements": sites[:1], "elementsYaml": dump(sites[1:])}}
    return {"list": {"elements": sites}}


def _files(case, is_go):
    case.write("sites/East_1/site.json", json.dumps(_site(case, "east", may_nest=True)))
    case.write("sites/far/west/site.json", json.dumps([_site(case, "west", may_nest=True)]))
    case.write("sites/old/site.json", json.dumps(_site(case, "old", may_nest=True)))
    rules = [{"path": f"{case.root}/sites/{case.pick('*', '**')}/site.json"}]
    rules += [{"path": f"{case.root}/sites/old/*", "exclude": True}] if case.chance(0.8) else []
    return _git(case, is_go, {"files": rules}, ["basenameNormalized", "filename"])


def _directories(case, is_go):
    for folder in ("east/Main_1", "east/old", "east/.hidden", "west/main"):
        case.write(f"places/{folder}/note.txt", f"{case.word()}\n")
    site = "{{ .site }}" if is_go else "{{site}}"
    rules = [{"path": f"{case.root}/places/{site}/{case.pick('*', '**')}"}]
    rules += [{"path": f"{case.root}/places/*/old", "exclude": True}]
    return _git(case, is_go, {"directories": rules}, ["basename", "basenameNormalized"])


def _git(case, is_go, rules, names):
    prefix = case.some({"pathParamPrefix": "found"})
    root = f"{'.' if is_go else ''}{'found.' if prefix else ''}path"
    expressions = [f"{{{{ {root}.{name} }}}}" for name in names]
    expressions += [f"{{{{ index {root}.segments 2 }}}}" if is_go else f"{{{{{root}[2]}}}}"]
    git = {"repoURL": case.url, "revision": "HEAD", **rules, **prefix}
    if case.chance(0.5):
        git["values"] = {"label": f"{case.word()}-{expressions[0]}"}
        expressions.append("{{ .values.label }}" if is_go else "{{values.label}}")
    return {"git": git}, expressions
