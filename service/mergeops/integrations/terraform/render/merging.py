"""`merge` with some unknown maps. A key is still known if a known map sets it after the last unknown one."""

from itertools import takewhile

from mergeops.integrations.terraform.render.values import Value, describe, make, unknown


def layers_of(merged: Value) -> tuple[Value, ...]:
    """The maps that a value was merged from, or itself. A later one wins."""
    return merged.layers or (merged,)


def merged_member(merged: Value, key: str, default: Value | None = None) -> Value | None:
    """What a map holds under a key. That is unknown if an unknown map may set it, and `default` if none does."""
    unseen, found = [], default
    for layer in reversed(layers_of(merged)):
        if layer.is_opaque:
            unseen.append(layer)
        elif isinstance(layer.data, dict) and key in layer.data:
            found = layer.data[key].via(layer.trace)
            break
    for layer in unseen[::-1]:
        name = describe(make(key))
        expression = f"lookup({describe(layer)}, {name}, {describe(found)})" if found else f"{describe(layer)}[{name}]"
        found = unknown(expression, *([found] if found else []), layer)
    return found


def known_keys(merged: Value) -> list[str]:
    return sorted({key for layer in layers_of(merged) if isinstance(layer.data, dict) for key in layer.data})


def certain_member(merged: Value, key: object) -> Value | None:
    """What a known map sets a key to, if no unknown one comes after it."""
    for layer in takewhile(lambda each: not each.is_opaque, reversed(merged.layers)):
        if type(key) is str and key in (layer.data or ()):
            member: Value = layer.data[key]
            return member.via(layer.trace)
    return None
