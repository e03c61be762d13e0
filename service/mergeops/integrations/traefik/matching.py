"""Writes Traefik's match rules, which are Go expressions. What a person gave is only ever a string in them."""

import json
import re


def matcher(name: str, text: str) -> str:
    return f"{name}({literal(text)})"


def literal(text: str) -> str:
    """Nothing can be escaped between backticks."""
    return f"`{text}`" if "`" not in text and text.isprintable() else json.dumps(text, ensure_ascii=False)


def host_matcher(host: str, name: str = "Host") -> str:
    """A wildcard stands for one label, as it does in an Ingress."""
    if host.startswith("*."):
        return matcher(f"{name}Regexp", f"^[^.]+{re.escape(host[1:])}$")
    return matcher(name, host)


def all_of(*matchers: str | None) -> str:
    return " && ".join(filter(None, matchers)) or matcher("PathPrefix", "/")


def normal(match: object) -> str:
    """For telling whether two rules are for the same host and path, as people and migrations spell those."""
    text = "".join(str(match).split()).replace('"', "`")
    text = re.sub(r"\(Path\(`([^`]*)`\)\|\|PathPrefix\(`\1/`\)\)", r"PathPrefix(`\1`)", text)
    return text.removesuffix("&&PathPrefix(`/`)")
