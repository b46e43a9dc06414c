"""A step of every build: the kernel checks the library, so that no first use has to wait for it."""

import subprocess
import sys

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# What the proofs import. A build's environment is new, and the other libraries would only slow it.
PROVING = {
    "clarabel",
    "lark",
    "mpmath",
    "numpy",
    "platformdirs",
    "python-flint",
    "sympy",
    "z3-solver",
}


class CheckTheLibrary(BuildHookInterface):
    def dependencies(self) -> list[str]:
        required = self.metadata.core.dependencies_complex
        return [line for line, library in required.items() if library.name in PROVING]

    def initialize(self, version: str, build_data: dict[str, object]) -> None:
        # A theorem that is left out is checked at its first use, so a failure stops no install.
        subprocess.run([sys.executable, "-m", "derivations.library"], cwd=self.root, check=False)
