"""The ops of Argo Rollouts."""
