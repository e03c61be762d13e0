{{- /* Renders nothing. It refuses values that would undo the separation of reading from applying. */}}

{{- with .Values.cluster }}
  {{- $changed := concat .namespaces .helmNamespaces (compact (list .argocdNamespace)) }}
  {{- if has $.Release.Namespace $changed }}
    {{- fail (printf "cluster: %s is mergeops' own namespace, where a plan could raise its rights. Install mergeops in a namespace of its own." $.Release.Namespace) }}
  {{- end }}
  {{- if and $changed (not .name) }}
    {{- fail "cluster: namespaces are listed, so cluster.name is needed." }}
  {{- end }}
  {{- if has .argocdNamespace .helmNamespaces }}
    {{- fail "cluster.helmNamespaces: the reader may read Secrets there, and Argo CD's hold credentials that write." }}
  {{- end }}
{{- end }}

{{- range .Values.reader.extraRules }}
  {{- if without .verbs "get" "list" "watch" }}
    {{- fail "reader.extraRules: the reader may only get, list and watch." }}
  {{- end }}
  {{- $groups := .apiGroups | default list }}
  {{- if or (has "" $groups) (has "*" $groups) }}
    {{- range .resources }}
      {{- if regexMatch "^secrets$|\\*|/(exec|attach|portforward|proxy)$" . }}
        {{- fail (printf "reader.extraRules: reading %s leads to the applier's credentials." .) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- with .Values.secretFiles }}
  {{- range $name := .applier }}
    {{- if has $name (concat $.Values.secretFiles.shared $.Values.secretFiles.reader) }}
      {{- fail (printf "secretFiles: %s is the applier's, so the reader must not mount it." $name) }}
    {{- end }}
  {{- end }}
  {{- if has $.Values.secrets.anthropicApiKey.name (concat .shared .applier) }}
    {{- fail (printf "secretFiles: %s holds the model's key, so the applier must not mount it." $.Values.secrets.anthropicApiKey.name) }}
  {{- end }}
{{- end }}

{{- range list "anthropic_api_key" "database_url" "github_app_id" "github_private_key_file" "github_webhook_secret" }}
  {{- if hasKey $.Values.settings . }}
    {{- fail (printf "settings.%s: settings go into a ConfigMap. Name a Secret under `secrets`." .) }}
  {{- end }}
{{- end }}

{{- range $name, $cluster := .Values.settings.clusters }}
  {{- $reading := dict }}
  {{- $writing := dict }}
  {{- if eq $name $.Values.cluster.name }}
    {{- if or $cluster.reader $cluster.applier }}
      {{- fail (printf "settings.clusters.%s: its reader and applier are the chart's service accounts. For others, set cluster.name to \"\"." $name) }}
    {{- end }}
  {{- else }}
    {{- $_ := set $reading "reader.kubeconfig" (dig "reader" "kubeconfig" "" $cluster) }}
    {{- if hasKey $cluster "applier" }}
      {{- $_ := set $writing "applier.kubeconfig" (dig "applier" "kubeconfig" "" $cluster) }}
    {{- end }}
  {{- end }}
  {{- range $namespace, $identity := $cluster.namespace_readers }}
    {{- $_ := set $reading (printf "namespace_readers.%s.kubeconfig" $namespace) ($identity.kubeconfig | default "") }}
  {{- end }}
  {{- with dig "alertmanager_applier" "token_file" "" $cluster }}
    {{- $_ := set $writing "alertmanager_applier.token_file" . }}
  {{- end }}
  {{- range $list, $files := dict "shared" $reading "applier" $writing }}
    {{- range $setting, $path := $files }}
      {{- if not (and (eq (dir (dir $path)) (printf "/etc/mergeops/%s" $list)) (has (base (dir $path)) (get $.Values.secretFiles $list))) }}
        {{- fail (printf "settings.clusters.%s.%s must be /etc/mergeops/%s/NAME/KEY, for a NAME in secretFiles.%s." $name $setting $list $list) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
