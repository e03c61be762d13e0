"""Renders a Helm release with the real `helm`, from a chart in the repository or on a chart host.

`releases.render_helm` gathers the chart (`chart_dependencies`, `chart_downloads`), and `template` runs Helm on it in
the sandbox. A chart may ask about its cluster, which git cannot answer, so `cluster_questions` gives the likeliest
answers. If a chart cannot be had, its values stand in for it and the rendering has a gap.
"""
