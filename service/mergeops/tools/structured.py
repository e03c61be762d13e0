"""Redacts what an outside program printed. JSON is redacted by its structure, and stays JSON."""

import json

from mergeops.apps.display import shown_data
from mergeops.secrets.redactor import Redactor


def redacted_output(text: str, redactor: Redactor) -> str:
    """Text with nothing to hide comes back as it is."""
    try:
        data = json.loads(text)
        shown = shown_data(data, redactor)
    except (ValueError, RecursionError):
        return redactor.text(text)
    return text if shown == data else json.dumps(shown, indent=2, ensure_ascii=False) + "\n"
