"""Rules for changes that Flux will not deliver as their author expects."""
