"""Writes the fixtures with the code and the fakes of a released commit.

    CHECKOUT/.venv/bin/python -B tests/released/writer CHECKOUT [PART ...]

CHECKOUT is a checkout of that commit, with its own environment. The parts are config, plans, outdated, sqlite and
postgres; by default, all are written. Nothing in this folder runs against today's code.
"""

import os
import sys
import tempfile
from pathlib import Path

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"


def main(checkout, wanted):
    sys.path[:0] = [str(checkout), str(checkout / "service")]
    import write_config
    import write_plans
    import write_server

    parts = {
        "config": write_config.write,
        "plans": write_plans.write_ordinary,
        "outdated": write_plans.write_outdated,
        "sqlite": write_server.write_on_sqlite,
        "postgres": write_server.write_on_postgres,
    }
    if unknown := set(wanted) - parts.keys():
        sys.exit(f"There is no part called {min(unknown)}. Choose from: {', '.join(parts)}.")

    for name in wanted or parts:
        with tempfile.TemporaryDirectory() as scratch:
            isolate_environment(Path(scratch))
            (FIXTURES / name).mkdir(exist_ok=True)
            parts[name](FIXTURES / name, Path(scratch))


def isolate_environment(scratch):
    """Keeps the caller's own keys, settings and clusters out of the fixtures."""
    for name in list(os.environ):
        if name.startswith(("MERGEOPS_", "ANTHROPIC_")):
            del os.environ[name]
    os.environ["MERGEOPS_DATA_DIR"] = str(scratch / "data")
    os.environ["KUBECONFIG"] = str(scratch / "no-kubeconfig")


if __name__ == "__main__":
    if len(sys.argv) < 2 or not Path(sys.argv[1], "service/mergeops").is_dir():
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
