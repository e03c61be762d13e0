import gc
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mergeops.contracts import tool_schema as schemas


def test_threads_read_docstrings_at_once_while_garbage_is_collected():
    def let_others_run(*_):
        time.sleep(0.0001)

    def read(path, depth=0):
        # The interpreter mixes up the threads' depths, so they must differ.
        return read(path, depth - 1) if depth else schemas._docstrings_in.__wrapped__(path)

    paths = sorted(Path(schemas.__file__).parent.rglob("*.py"))
    thresholds = gc.get_threshold()
    gc.set_threshold(100)
    gc.callbacks.append(let_others_run)
    try:
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(read, paths, (number % 7 for number in range(len(paths)))))
    finally:
        gc.callbacks.remove(let_others_run)
        gc.set_threshold(*thresholds)
    assert found == [read(path) for path in paths]
    assert any(found)
    assert gc.isenabled()
