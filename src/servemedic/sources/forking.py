"""Shares small tasks among copies of this process. Threads would only take turns at the interpreter.

The standard library's pool would leave this process idle, and start one more that has to warm up.
"""

import gc
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import IO, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# A process takes its next share by reading a byte from a pipe, so none waits while there is work left.
_SHARES = 128
_BLAS_THREADS = "OPENBLAS_NUM_THREADS"


def shared_out(
    items: Sequence[Item],
    here: Callable[[Item], Result | None],
    in_a_copy: Callable[[Item], Result | None],
    processes: int,
) -> dict[int, Result]:
    """Results by their items' places. What gave None, or was lost with its process, is left to the caller."""
    # Elsewhere, and beside another thread, a copy may inherit a lock that is never released.
    if processes < 2 or sys.platform != "linux" or threading.active_count() > 1:
        return {}
    with ExitStack() as stack:
        shares, dealer = _pipe(stack)
        with dealer:
            dealer.write(bytes(range(_SHARES)))

        def work(task: Callable[[Item], Result | None]) -> dict[int, Result]:
            places = _places(shares.fileno(), len(items))
            return {at: result for at in places if (result := task(items[at])) is not None}

        # A collection writes to every object, and so would copy all the memory that is shared.
        gc.freeze()
        stack.callback(gc.unfreeze)
        # Once numpy is loaded, its threads would spin for a tenth of a second on the copies' cores.
        if _BLAS_THREADS not in os.environ:
            os.environ[_BLAS_THREADS] = "1"
            stack.callback(os.environ.pop, _BLAS_THREADS)
        answers = []
        # At a limit on processes or open files, there are fewer copies.
        with suppress(OSError):
            for _ in range(processes - 1):
                answers.append(_in_a_copy(lambda: work(in_a_copy), stack))
        results = work(here)
        for answer in answers:
            with suppress(EOFError, pickle.UnpicklingError):
                results |= pickle.load(answer)
        return results


def _places(shares: int, count: int) -> Iterator[int]:
    while share := os.read(shares, 1):
        yield from range(share[0] * count // _SHARES, (share[0] + 1) * count // _SHARES)


def _in_a_copy(task: Callable[[], object], stack: ExitStack) -> IO[bytes]:
    """Where its pickled result will come. The copy does not outlive the stack."""
    answer, sender = _pipe(stack)
    with sender:
        if process := os.fork():
            stack.callback(_end, process)
            return answer
        try:
            answer.close()
            pickle.dump(task(), sender)
            sender.flush()
        finally:
            os._exit(0)


def _pipe(stack: ExitStack) -> tuple[IO[bytes], IO[bytes]]:
    read, write = os.pipe()
    return stack.enter_context(open(read, "rb")), stack.enter_context(open(write, "wb"))


def _end(process: int) -> None:
    # Where the parent shell ignores SIGCHLD, it has been reaped already.
    with suppress(ChildProcessError):
        if not os.waitpid(process, os.WNOHANG)[0]:
            os.kill(process, signal.SIGKILL)
            os.waitpid(process, 0)
