"""Pools of worker processes that never outlive their parent."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager

from mlgen.errors import MlgenError


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def worker_pool(size: int) -> Iterator[ProcessPoolExecutor]:
    # Each worker is one core's worth; threads in numerical libraries would only fight over it.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # Spawned, since Pango does not survive a fork.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(size, mp_context=context, initializer=_start_worker)
    try:
        yield pool
    except BrokenProcessPool:
        raise MlgenError("A worker process was killed. Run the same command again.") from None
    except BaseException:
        for worker in pool._processes.values():  # no public way before Python 3.14
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
