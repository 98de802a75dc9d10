"""k-means and logistic regression against scikit-learn, step for step."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from sklearn._loss import HalfBinomialLoss
from sklearn.cluster import KMeans
from sklearn.linear_model._linear_loss import LinearModelLoss

from ..common import Array, Failure
from .race import SPECS, Kernel, Race, Workload, cached, require_close

POINTS, FEATURES, STEPS = 1_000_000, 32, 11
PENALTY, RATE = 0.01, 0.5


@cache
def points(count: int) -> Array:
    """Clouds that overlap, so that no run converges early."""

    def make() -> Array:
        random = np.random.default_rng(0)
        middles = 0.5 * random.standard_normal((20, FEATURES), np.float32)
        noise = random.standard_normal((count, FEATURES), np.float32)
        return noise + middles[random.integers(len(middles), size=count)]

    return cached(f"points-{count}", make)


def k_means(clusters: int, kernel: Kernel, threads: int, share: float) -> Race:
    x = points(int(POINTS * share))
    start = x[:clusters].copy()

    def lloyd(steps: int) -> tuple[Array, Array]:
        model = KMeans(clusters, init=start, n_init=1, max_iter=steps, tol=0, algorithm="lloyd")
        if model.fit(x).n_iter_ != steps:
            raise Failure(f"scikit-learn stopped after {model.n_iter_} of {steps} steps")
        return model.cluster_centers_, model.labels_

    def check(ours: tuple[Array, Array], theirs: tuple[Array, Array]) -> None:
        """Rounding sends a point on a border either way, and later steps spread that."""
        require_close("centres", ours[0], theirs[0], 0.01)
        if (differing := np.mean(ours[1] != theirs[1])) > 0.005:
            raise Failure(f"{differing:.2%} of the labels differ from the peer's")

    return Race(
        f"{len(x):,}x{FEATURES}",
        lambda steps: kernel.call(x=x, start=start, steps=steps, threads=threads),
        {"KMeans": lloyd},
        check,
        STEPS,
    )


def logistic(kernel: Kernel, threads: int, share: float) -> Race:
    """The peer makes the same descent, with the pass over the data that its own solvers call."""
    x, random = points(int(POINTS * share)), np.random.default_rng(1)
    scores = x @ random.standard_normal(FEATURES, np.float32) / 4 + 0.5
    y = (scores > random.logistic(size=len(x))).astype(np.uint8)
    loss = LinearModelLoss(HalfBinomialLoss(), fit_intercept=True)
    data = {"X": x, "y": y.astype(np.float32), "l2_reg_strength": PENALTY}

    def descend(gradient: Callable[[Array], Array], steps: int) -> Array:
        weights = np.zeros(FEATURES + 1, np.float32)
        for _ in range(steps):
            weights -= RATE * gradient(weights)
        return weights

    passes = {
        "loss_gradient": lambda w: loss.loss_gradient(w, **data, n_threads=threads)[1],
        "gradient": lambda w: loss.gradient(w, **data, n_threads=threads),
    }
    if threads > 1:
        # OpenMP's idle threads may spin on the cores that OpenBLAS needs.
        passes["gradient, no OpenMP"] = lambda w: loss.gradient(w, **data, n_threads=1)

    return Race(
        f"{len(x):,}x{FEATURES}",
        lambda steps: np.append(
            *kernel.call(x=x, y=y, penalty=PENALTY, rate=RATE, steps=steps, threads=threads)
        ),
        {name: partial(descend, gradient) for name, gradient in passes.items()},
        partial(require_close, "the weights", share=1e-3),
        STEPS,
    )


WORKLOADS = (
    Workload("k-means-8", "scikit-learn", SPECS / "ml" / "k-means.ins", partial(k_means, 8)),
    Workload("k-means-64", "scikit-learn", SPECS / "ml" / "k-means.ins", partial(k_means, 64)),
    Workload("logistic", "scikit-learn", SPECS / "ml" / "logistic-regression.ins", logistic),
)
