"""Takes a target's own names out of a text, so that what is said of many targets can be seen to be the same."""

import re


def with_placeholders(text: str, **names: str | None) -> str:
    """With `app="cart"`, `cart-flags` becomes `<app>-flags`, and `carton` stays."""
    for role, name in names.items():
        if name and name in text:
            pieces = text.split(name)
            text = pieces[0]
            for piece in pieces[1:]:
                is_inside_a_word = re.search(r"[^\W_]|[<>]", text[-1:] + piece[:1])
                text += (name if is_inside_a_word else f"<{role}>") + piece
    return text
