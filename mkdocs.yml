site_name: mergeops
site_description: Ask in an issue. Get reviewed in a pull request. Merge to apply.
site_dir: .cache/site
# Pages are plain files, so the site can be read from disk with no web server.
use_directory_urls: false

theme:
  name: material
  font: false
  features: [navigation.sections, navigation.footer, content.code.copy]

hooks: [infra/mkdocs_hooks.py]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true

# `--strict` turns each of these warnings into a failure.
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

not_in_nav: /source/

nav:
  - index.md
  - Tutorial:
      - tutorial.md
      - getting-started.md
  - Guides:
      - Set up:
          - action.md
          - deploy.md
          - server.md
          - operations.md
      - Everyday use:
          - questions.md
          - exact-answers.md
          - apps.md
          - reviews.md
          - deploy-checks.md
          - supplied.md
          - plans.md
          - verification.md
          - receipts.md
          - live-difference.md
          - drift.md
          - investigations.md
          - alerts.md
      - Live systems:
          - operators.md
          - flux.md
          - progressive-delivery.md
          - edge-routing.md
          - metrics.md
          - silences.md
          - logs-and-traces.md
          - opentelemetry.md
          - commands.md
      - Extend:
          - playbooks.md
          - evals.md
          - plugins.md
          - adding-an-integration.md
          - contributing.md
  - Reference:
      - cli.md
      - configuration.md
      - rules.md
      - rendering.md
      - rendering-flux.md
      - rendering-helmfile.md
      - rendering-terragrunt.md
      - rendering-terraform-modules.md
      - rendering-remote.md
      - rendering-clusters.md
      - remote-sources.md
      - rendering-jsonnet.md
      - rendering-sops.md
      - cache.md
      - security.md
      - architecture.md
      - benchmarks.md
      - glossary.md
      - changelog.md
