"""What a workload is, and the generated code that runs in it."""

import importlib.util
import re
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..common import BENCH, WORK, Array, Failure
from ..native import output_of

SPECS = BENCH.parent / "specs"
DATA = WORK / "data"

# Does the work for a number of steps, and returns the answer.
Run = Callable[[int], Any]


@dataclass(frozen=True)
class Race:
    size: str
    ours: Run
    # The peer's ways of doing it, of which the fastest counts.
    variants: Mapping[str, Run]
    # Fails unless dslgen's answer, which comes first, is the peer's.
    check: Callable[[Any, Any], None]
    # If above 1, a step's time is found from a run of so many and a run of one.
    steps: int = 1


class Kernel:
    """A spec's function, through the module that --python writes. Its C is left in `folder`."""

    def __init__(self, command: Sequence[str], spec: Path, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        name = spec.stem.replace("-", "_")
        with tempfile.TemporaryDirectory(dir=folder) as fresh:
            source = Path(fresh, f"{name}.c")
            output_of([command[0], spec, *command[1:], "-o", source, "--python"])
            for made in Path(fresh).iterdir():
                kept = folder / made.name
                # An unchanged file keeps its time, and so its library.
                if not kept.exists() or kept.read_bytes() != made.read_bytes():
                    made.replace(kept)
        self.header = (folder / f"{name}.h").read_text()
        found = importlib.util.spec_from_file_location(name, folder / f"{name}.py")
        assert found and found.loader
        module = importlib.util.module_from_spec(found)
        found.loader.exec_module(module)
        self.call = getattr(module, module.__all__[0])

    def dtype_of(self, argument: str) -> str:
        """That of an array of integers in C, which the module takes with no copy."""
        found = re.search(rf"const (u?int\d+)_t \*(?:\w+ )?{argument}\b", self.header)
        if not found:
            raise Failure(f"the kernel has no array of integers called {argument}")
        return found[1]


@dataclass(frozen=True)
class Workload:
    name: str
    peer: str
    spec: Path
    # From the kernel, the threads, and a share of the usual size.
    prepare: Callable[[Kernel, int, float], Race]


def cached(name: str, make: Callable[[], Array]) -> Array:
    path = DATA / f"{name}.npy"
    if not path.exists():
        DATA.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=DATA) as folder:
            np.save(Path(folder, path.name), make())
            Path(folder, path.name).replace(path)
    loaded: Array = np.load(path)
    return loaded


def require_close(what: str, ours: Array, theirs: Array, share: float = 0) -> None:
    """Within a share of the greatest magnitude."""
    if ours.shape != theirs.shape:
        raise Failure(f"{what} has the shape {ours.shape}, and the peer's {theirs.shape}")
    gap = np.abs(ours.astype(float) - theirs).max(initial=0)
    if not gap <= share * np.abs(theirs).max(initial=0):
        raise Failure(f"{what} differs from the peer's by {gap:.3g}")
