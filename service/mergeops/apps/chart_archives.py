"""Opens the archives that charts come in, and takes out what would make Helm reach beyond them."""

import gzip
import io
import json
import posixpath
import tarfile
import zlib

from mergeops.core.errors import InputError
from mergeops.core.resources import leaves

MAX_CHART_FILES = 20_000
MAX_UNPACKED_BYTES = 100_000_000
MAX_ARCHIVE_DEPTH = 5

Files = dict[str, bytes]


def unpack_subcharts(files: Files, depth: int = 0) -> Files:
    """Archives are opened here so that their schemas and templates get the same checks as any other."""
    for path in [path for path in files if path.endswith(".tgz") and f"/{posixpath.dirname(path)}".endswith("/charts")]:
        contents = unpacked(files.pop(path), depth + 1)
        files |= {f"{path.removesuffix('.tgz')}/{inside}": content for inside, content in contents.items()}
        if sum(map(len, files.values())) > MAX_UNPACKED_BYTES:
            raise InputError("The chart's archives are too large.")
    return files


def unpacked(archive: bytes, depth: int = 0) -> Files:
    files, size = {}, 0
    try:
        # Helm writes an extra field into the gzip header, which tarfile's own stream mode misreads.
        with gzip.open(io.BytesIO(archive)) as unzipped, tarfile.open(fileobj=unzipped, mode="r|") as members:
            for count, member in enumerate(members):
                size += member.size
                if size > MAX_UNPACKED_BYTES or count > MAX_CHART_FILES or depth > MAX_ARCHIVE_DEPTH:
                    raise InputError("A chart's archive is too large.")
                if member.isfile() and (content := members.extractfile(member)):
                    files[member.name.partition("/")[2]] = content.read()
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise InputError(f"A chart's archive is damaged: {error}") from error
    return unpack_subcharts(files, depth)


def without_outside_schemas(files: Files) -> Files:
    """Helm follows a schema's references to any file or host."""
    return {
        path: data for path, data in files.items() if not (path.endswith("values.schema.json") and _refers_out(data))
    }


def _refers_out(schema: bytes) -> bool:
    try:
        found = [(path[-1], value) for path, value in leaves(json.loads(schema)) if path and isinstance(value, str)]
    except (ValueError, RecursionError):
        return True
    known_drafts = ("http://json-schema.org/", "https://json-schema.org/")
    return any(
        (key in ("$ref", "$dynamicRef", "$recursiveRef") and not value.startswith("#"))
        or (key == "$schema" and not value.startswith(known_drafts))
        for key, value in found
    )
