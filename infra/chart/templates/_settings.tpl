{{/* `settings` as TOML, with this cluster added. An identity with no kubeconfig is the pod's own service account. */}}
{{- define "mergeops.settings" -}}
{{- $settings := deepCopy .Values.settings }}
{{- with .Values.cluster }}
  {{- if .name }}
    {{- $clusters := $settings.clusters | default dict }}
    {{- $own := get $clusters .name | default dict }}
    {{- $_ := set $own "reader" dict }}
    {{- if or .namespaces .helmNamespaces .argocdNamespace }}
      {{- $_ := set $own "applier" dict }}
    {{- end }}
    {{- with .argocdNamespace }}
      {{- $_ := set $own "argocd_namespace" . }}
    {{- end }}
    {{- $_ := set $settings "clusters" (set $clusters .name $own) }}
  {{- end }}
{{- end }}
{{- toToml $settings }}
{{- end }}
