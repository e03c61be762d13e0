"""Renders a Helm release with the real `helm`, from a chart in the repository or on a chart host."""
