{{- $rules := .Files.Get "files/rights.yaml" | fromYaml }}
{{- with .Values.cluster }}

{{- /* The applier reads too, to check plans and to verify them. */}}
{{- if .name }}
{{- $reads := concat $rules.read $.Values.reader.extraRules }}
{{- include "mergeops.grant" (dict "root" $ "name" "read" "to" (list "reader" "applier") "rules" $reads) }}
{{- end }}

{{- $changes := concat $rules.change $.Values.applier.extraRules }}
{{- range concat .namespaces .helmNamespaces | uniq }}
{{- include "mergeops.grant" (dict "root" $ "name" "change" "to" (list "applier") "namespace" . "rules" $changes) }}
{{- end }}

{{- range .helmNamespaces }}
{{- include "mergeops.grant" (dict "root" $ "name" "read-helm" "to" (list "reader" "applier") "namespace" . "rules" $rules.readHelm) }}
{{- include "mergeops.grant" (dict "root" $ "name" "change-helm" "to" (list "applier") "namespace" . "rules" $rules.changeHelm) }}
{{- end }}

{{- with .argocdNamespace }}
{{- include "mergeops.grant" (dict "root" $ "name" "change-argocd" "to" (list "applier") "namespace" . "rules" $rules.changeArgocd) }}
{{- end }}

{{- end }}
