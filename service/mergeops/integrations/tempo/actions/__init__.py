"""The op that writes the Tempo Operator's objects in git."""
