import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from stair.errors import DroppedError
from stair.processes import Pool
from tests.crawling import until


def test_a_task_that_hangs_or_kills_its_worker_costs_only_itself():
    with Pool() as pool:
        hung = pool.submit(re.match, "(a+)+b", "a" * 60, seconds=0.5)
        killed = pool.submit(os._exit, 3)
        others = [pool.submit(pow, 2, n) for n in range(6)]
        assert [other.result() for other in others] == [1, 2, 4, 8, 16, 32]
        with pytest.raises(DroppedError, match="too slow"):
            hung.result()
        with pytest.raises(DroppedError, match="crashed"):
            killed.result()


def test_errors_come_back_and_printing_does_no_harm():
    with Pool() as pool:
        assert pool.submit(os.write, 1, b"noise").result() == 5
        with pytest.raises(ValueError, match="invalid literal"):
            pool.submit(int, "x").result()


def test_a_pool_outlives_the_thread_that_made_it():
    with ThreadPoolExecutor(1) as thread:
        pool = thread.submit(Pool).result()
    with pool:
        assert pool.submit(os.getppid).result() == os.getpid()


def test_closing_ends_a_task_whose_worker_is_still_starting():
    for _ in range(20):
        with Pool(1) as pool:
            task = pool.submit(time.sleep, 600)
            while not task.running():
                time.sleep(0)
        until(task.done)


def test_closing_ends_work_under_way():
    with Pool() as pool:
        tasks = [pool.submit(time.sleep, 600) for _ in range(pool.size + 1)]
        until(tasks[0].running)
    until(lambda: all(task.done() for task in tasks))


UNGUARDED = """
import os, time
from stair.processes import Pool
pool = Pool()
pool.warm(os.getpid)
worker = pool.submit(os.getpid).result()
tasks = [pool.submit(time.sleep, 600, seconds=600) for _ in range(pool.size)]
time.sleep(0.3)
print(worker, flush=True)
tasks[0].result()
"""


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return state.strip()[:1] not in (b"", b"Z")


def test_a_script_needs_no_guard_and_its_busy_workers_die_with_it(tmp_path):
    (tmp_path / "script.py").write_text(UNGUARDED)
    with subprocess.Popen([sys.executable, "script.py"], stdout=subprocess.PIPE) as parent:
        worker = int(parent.stdout.readline())
        assert is_running(worker)
        parent.send_signal(signal.SIGKILL)
    until(lambda: not is_running(worker))
