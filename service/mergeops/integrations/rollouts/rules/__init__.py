"""Rules for Rollouts and their analyses."""
