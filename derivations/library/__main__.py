"""Check every built-in theorem, and store it inside the package. A build runs this."""

import gc
import os
from concurrent.futures import ProcessPoolExecutor

from derivations.library import derive, theorems
from derivations.storage import PACKAGED

_MOST_WORKERS = 8  # Each holds some hundred megabytes, and more would only repeat the lemmas.

if __name__ == "__main__":
    os.environ["FASTRATES_CACHE"] = str(PACKAGED)
    count = min(os.cpu_count() or 1, _MOST_WORKERS)
    # A worker that is not forked cannot import this module, so it is given no function from here.
    with ProcessPoolExecutor(count, initializer=gc.set_threshold, initargs=(100_000,)) as workers:
        for checking in [workers.submit(derive, name) for name in theorems()]:
            checking.result()
