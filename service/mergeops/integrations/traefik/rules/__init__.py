"""Rules for routes, weights and mirrors."""
