"""Records the values that the release reads from a repository config which uses every key."""

from pydantic import BaseModel

from mergeops.repo.config import Section, parse_config


def write(folder, _scratch):
    config = parse_config((folder / "mergeops.yaml").read_bytes())
    every_key = {(section, key) for section in Section.__subclasses__() for key in section.model_fields}
    unused = every_key - set(keys_given(config))
    assert not unused, f"mergeops.yaml does not use {unused}"
    (folder / "values.json").write_text(config.model_dump_json(indent=2) + "\n")


def keys_given(value):
    if isinstance(value, BaseModel):
        for key in value.model_fields_set:
            yield type(value), key
            yield from keys_given(getattr(value, key))
    elif isinstance(value, dict):
        yield from keys_given(list(value.values()))
    elif isinstance(value, list):
        for each in value:
            yield from keys_given(each)
