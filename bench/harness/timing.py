"""Times contenders by turns, so that a change in the machine's speed falls on all of them."""

import math
import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from . import cores
from .common import Contender

# Seconds. A sample is a batch of calls at least this long.
BATCH = 0.001
# A call longer than this gains nothing from warm caches or a waking pool.
LONG = 0.02

Clock = Callable[[], float]


@dataclass(frozen=True)
class Effort:
    rounds: int
    # The seconds for each contender. A slow one takes fewer turns, spread over the rounds.
    budget: float
    median: bool = False
    # Whether a race on one thread is timed by the thread's clock, which stops while others run.
    busy: bool = False

    def summary(self, samples: Sequence[float]) -> float:
        return statistics.median(samples) if self.median else min(samples)

    def __str__(self) -> str:
        clock = ", in processor time on one thread" * self.busy
        return f"the {'median' if self.median else 'least'} of up to {self.rounds} rounds{clock}"


def seconds_each(contender: Contender, calls: int = 1, clock: Clock = time.perf_counter) -> float:
    start = clock()
    contender.repeat(calls)
    return (clock() - start) / calls


def start(contender: Contender) -> float:
    """Makes a first call, which starts any pool, and returns a rough time for a call."""
    cores.pin(contender.threads)
    first = seconds_each(contender)
    cores.pin(contender.threads)
    rough = first if first > 5 * LONG else min(first, seconds_each(contender))
    if rough < BATCH / 10:
        rough = seconds_each(contender, 10)
    cores.settle()
    return rough


def turn(contender: Contender, rough: float, clock: Clock) -> float:
    calls = math.ceil(BATCH / rough)
    cores.pin(contender.threads)
    if rough < LONG:
        contender.repeat(calls)
    sample = seconds_each(contender, calls, clock)
    if contender.threads > 1:
        cores.settle()
    return sample


def is_beaten(contender: Contender, least: Mapping[Contender, float]) -> bool:
    """Whether another variant in its column is so much faster that this one cannot count."""
    rivals = (time for other, time in least.items() if other.column == contender.column)
    return bool(contender.variant) and least[contender] > 1.5 * min(rivals)


def measure(contenders: Sequence[Contender], effort: Effort) -> list[float]:
    """The seconds that a call of each takes."""
    alone = all(contender.threads == 1 for contender in contenders)
    clock = time.thread_time if effort.busy and alone else time.perf_counter
    least = {contender: start(contender) for contender in contenders}
    samples: dict[Contender, list[float]] = {contender: [] for contender in contenders}
    for done in range(effort.rounds):
        for contender, taken in samples.items():
            if len(taken) >= 3 and is_beaten(contender, least):
                continue
            rough = least[contender]
            turns = max(effort.budget / rough, 3 if rough < effort.budget else 1)
            if len(taken) <= done * turns / effort.rounds:
                taken.append(turn(contender, rough, clock))
                least[contender] = min(rough, taken[-1])
    cores.unpin()
    return [effort.summary(taken) for taken in samples.values()]
