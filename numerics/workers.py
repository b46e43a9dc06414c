"""Worker processes, and the supervision that makes a runaway task cost only itself.

A supervised task runs alone in a process while a thread watches what it spends. The budget counts
processor time, so a busy machine does not change which tasks finish.
"""

import gc
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import loky
import psutil

from derivations.errors import InputError

POLL_SECONDS = 0.05
PARENT_POLL_SECONDS = 0.5

# Each worker has a core to itself, so the numerical libraries need no threads of their own.
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


@dataclass(frozen=True)
class Budget:
    """What one task may spend."""

    cpu_seconds: float
    megabytes: int


@dataclass(frozen=True)
class Lost:
    """Stands for the result of a task that overspent or crashed."""

    reason: str


@contextmanager
def process_pool(workers: int | None) -> Iterator[Executor]:
    """Local processes, which are killed when the block ends."""
    pool = _start_pool(workers or loky.cpu_count())
    try:
        yield pool
    except BrokenExecutor as error:
        raise InputError(
            "a worker process was killed, perhaps for lack of memory; try fewer workers"
        ) from error
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def supervised_pool(workers: int | None, budget: Budget) -> Iterator[Executor]:
    """Local processes that each run one task at a time, within the budget."""
    supervisor = _Supervisor()
    with closing(supervisor), ThreadPoolExecutor(workers or loky.cpu_count()) as threads:
        try:
            yield _Wrapped(threads, partial(supervisor.run, budget))
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            supervisor.stopping.set()


def supervised_cluster(cluster: Executor, budget: Budget) -> Executor:
    """The same supervision, on each of a cluster's workers."""
    return _Wrapped(cluster, partial(_run_on_cluster, budget))


@dataclass
class _Wrapped(Executor):
    inner: Executor
    run: Callable[[Callable[[], Any]], Any]

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return self.inner.submit(self.run, partial(fn, *args, **kwargs))


class _Supervisor:
    """Keeps one process for each thread that calls `run`, and replaces it when a task is lost."""

    def __init__(self) -> None:
        self.stopping = threading.Event()
        self._workers: dict[int, tuple[loky.ProcessPoolExecutor, psutil.Process]] = {}

    def run(self, budget: Budget, task: Callable[[], Any]) -> Any:
        thread = threading.get_ident()
        pool, process = self._workers.get(thread) or (_start_pool(1), None)
        try:
            process = process or psutil.Process(pool.submit(os.getpid).result())
            self._workers[thread] = pool, process
            outcome = self._watch(pool, process, task, budget)
        except (BrokenExecutor, psutil.NoSuchProcess):
            outcome = Lost("it crashed")
        except MemoryError:
            outcome = Lost("it ran out of memory")
        if isinstance(outcome, Lost):
            self._workers.pop(thread, None)
            pool.shutdown(kill_workers=True)
        return outcome

    def _watch(
        self, pool: Executor, process: psutil.Process, task: Callable[[], Any], budget: Budget
    ) -> Any:
        cpu_limit = _cpu_seconds(process) + budget.cpu_seconds
        future = pool.submit(task)
        while not wait([future], POLL_SECONDS).done:
            if self.stopping.is_set():
                return Lost("it was interrupted")
            if _cpu_seconds(process) > cpu_limit:
                return Lost("it ran out of processor time")
            if process.memory_info().rss > budget.megabytes * 2**20:
                return Lost("it ran out of memory")
        return future.result()

    def close(self) -> None:
        for pool, _ in self._workers.values():
            pool.shutdown(kill_workers=True)


_CLUSTER_SUPERVISOR = _Supervisor()


def _run_on_cluster(budget: Budget, task: Callable[[], Any]) -> Any:
    # Dask marks its workers as daemons, which may not start a process. Ours ends with its parent.
    multiprocessing.current_process().daemon = False
    return _CLUSTER_SUPERVISOR.run(budget, task)


def _cpu_seconds(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system


def _start_pool(workers: int) -> loky.ProcessPoolExecutor:
    return loky.ProcessPoolExecutor(
        workers, initializer=_follow_parent, initargs=(os.getpid(),), env=_ONE_THREAD
    )


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed outright."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)  # Terms are many and long-lived, and seldom form cycles.

    def exit_with_parent() -> None:
        with suppress(psutil.NoSuchProcess):
            # A parent that was killed stays a zombie until its own parent collects it.
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(PARENT_POLL_SECONDS)
        os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
