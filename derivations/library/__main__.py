"""Check every built-in theorem, and store it inside the package. A build runs this."""

import gc
import os
from concurrent.futures import ProcessPoolExecutor

from derivations.library import derive, theorems
from derivations.storage import PACKAGED

_MOST_WORKERS = 8  # Each holds some hundred megabytes, and more would only repeat the lemmas.


def _store(name: str) -> None:
    gc.set_threshold(100_000)
    derive(name)


if __name__ == "__main__":
    os.environ["FASTRATES_CACHE"] = str(PACKAGED)
    with ProcessPoolExecutor(min(os.cpu_count() or 1, _MOST_WORKERS)) as workers:
        for checking in [workers.submit(_store, name) for name in theorems()]:
            checking.result()
