"""Every benchmark, as one Markdown table: python -m benchmarks DATA [NAME...]"""

import argparse
import subprocess
import sys

from benchmarks.common import HEADER

NAMES = """books summaries opinions answers key_pages topics ranking languages manuals grouping
duplicates variety extraction crawl_speed search_speed report_speed web_load directory kills
width""".split()

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", help="the folder of evaluation data")
parser.add_argument("names", nargs="*", help=f"only these of: {', '.join(NAMES)}")
arguments = parser.parse_args()

print(HEADER, flush=True)
failed = []
for name in arguments.names or NAMES:
    # A process for each, so that none inherits another's memory or warm caches.
    command = [sys.executable, "-m", f"benchmarks.{name}", arguments.data]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as benchmark:
        for line in benchmark.stdout:
            if line.rstrip() not in HEADER.splitlines():
                print(line, end="", flush=True)
    if benchmark.returncode:
        failed.append(name)
sys.exit(f"These did not finish: {', '.join(failed)}" if failed else 0)
