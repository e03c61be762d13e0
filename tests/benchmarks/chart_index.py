"""Searching a large chart index, beside loading it with libyaml. Run: python -m tests.benchmarks.chart_index"""

import multiprocessing
import resource
import time

import yaml

from mergeops.integrations.helm.index import parse_index
from tests.fakes.charts import large_index

READERS = {
    "whole, with libyaml": lambda content: yaml.load(content, yaml.CBaseLoader)["entries"],
    "as a stream": parse_index,
}


def measure(name):
    """CPU seconds, and the megabytes by which the process's peak grew."""
    content = large_index(120, 170)
    before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    assert sum(map(len, READERS[name](content).values())) == 120 * 170
    return time.process_time() - start, (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024


if __name__ == "__main__":
    print(f"An index of {len(large_index(120, 170)) / 1e6:.0f} MB")
    with multiprocessing.Pool(1, maxtasksperchild=1) as pool:
        results = {name: pool.apply(measure, [name]) for name in READERS}
    baseline = results["whole, with libyaml"][0]
    for name, (seconds, megabytes) in results.items():
        print(f"{name}: {seconds:.2f} CPU s ({seconds / baseline:.2f} of the baseline), peak +{megabytes:.0f} MB")
