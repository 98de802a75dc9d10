"""Compares the specs in specs/ml with scikit-learn, on the iris, wine and digits tables.

    build/python/bin/python bench/compare_models.py build/dslgen TABLE-DIRECTORY [PLATFORM]

`scripts/setup --linters` makes that Python. Each line gives a difference, as a share of the largest
value, and the most that is allowed.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.cluster import KMeans
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import BernoulliRBM
from sklearn.preprocessing import scale
from sklearn.svm import LinearSVC

Array = NDArray[Any]

SPECS = Path(__file__).resolve().parent.parent / "specs" / "ml"

# For a closed form in f32 and in f64, and for where a descent in f32 comes to rest.
SINGLE = 1e-6
DOUBLE = 1e-9
DESCENT = 1e-3


@dataclass(frozen=True)
class Table:
    name: str
    x: Array
    y: Array

    @property
    def single(self) -> Array:
        return self.x.astype(np.float32)

    @property
    def classes(self) -> int:
        return int(self.y.max()) + 1


@dataclass(frozen=True)
class Finding:
    what: str
    difference: float
    allowed: float


def compared(what: str, ours: Array | float, theirs: Array | float, allowed: float) -> Finding:
    if np.shape(ours) != np.shape(theirs):
        return Finding(what, np.inf, allowed)
    return Finding(what, np.max(np.abs(ours - theirs)) / np.max(np.abs(theirs)), allowed)


@dataclass(frozen=True)
class Runner:
    dslgen: str
    platform: str
    directory: Path

    def __call__(self, spec: str, outputs: str, **inputs: Array | float) -> list[Array]:
        """The outputs whose names are given, with spaces between them."""
        command = [self.dslgen, "run", str(SPECS / f"{spec}.ins"), self.platform]
        for name, value in inputs.items():
            if isinstance(value, np.ndarray):
                np.save(self.directory / f"{name}.npy", value)
            command.append(f"{name}={name}.npy" if np.ndim(value) else f"{name}={value}")
        command += [f"{name}={name}.npy" for name in outputs.split()]
        subprocess.run(command, check=True, cwd=self.directory, stdout=subprocess.DEVNULL)
        return [np.load(self.directory / f"{name}.npy") for name in outputs.split()]


def k_means(run: Runner, t: Table) -> Iterator[Finding]:
    # With single points as centres there would be ties, and rounding would pick the winners.
    start = np.array([t.single[t.y == c][:7].mean(axis=0) for c in range(t.classes)])
    centres, label = run("k-means", "centres label", x=t.single, start=start, steps=300)
    peer = KMeans(t.classes, init=start, n_init=1, tol=0).fit(t.x)
    yield compared("centres", centres, peer.cluster_centers_, SINGLE)
    yield compared("labels", label, peer.labels_, 0)


def naive_bayes(run: Runner, t: Table) -> Iterator[Finding]:
    means, variances, label, accuracy = run(
        "naive-bayes", "means variances label accuracy", x=t.single, y=t.y, k=t.classes
    )
    peer = GaussianNB().fit(t.x, t.y)
    yield compared("means", means, peer.theta_, SINGLE)
    yield compared("logarithms of variances", np.log(variances), np.log(peer.var_), SINGLE)
    yield compared("labels", label, peer.predict(t.x), 0)
    yield compared("accuracy", accuracy, peer.score(t.x, t.y), SINGLE)


def discriminant_analysis(run: Runner, t: Table) -> Iterator[Finding]:
    shrinkage = 0.01 if t.name == "digits" else 0
    w, b, label = run(
        "discriminant-analysis", "w b label", x=t.x, y=t.y, k=t.classes, shrinkage=shrinkage
    )
    peer = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=shrinkage).fit(t.x, t.y)
    yield compared("weights", w, peer.coef_, DOUBLE)
    yield compared("biases", b, peer.intercept_, DOUBLE)
    yield compared("labels", label, peer.predict(t.x), 0)


def linear_regression(run: Runner, t: Table) -> Iterator[Finding]:
    penalty = 1 if t.name == "digits" else 0
    x, y = np.delete(t.x, 3, axis=1), t.x[:, 3]
    w, b, explained = run("linear-regression", "w b explained", x=x, y=y, penalty=penalty)
    peer = (Ridge(penalty) if penalty else LinearRegression()).fit(x, y)
    yield compared("weights", w, peer.coef_, DOUBLE)
    yield compared("bias", b, peer.intercept_, DOUBLE)
    yield compared("variance explained", explained, peer.score(x, y), DOUBLE)


def standardise(run: Runner, t: Table) -> Iterator[Finding]:
    yield compared("features", run("standardise", "z", x=t.single)[0], scale(t.x), SINGLE)


def logistic_regression(run: Runner, t: Table) -> Iterator[Finding]:
    x, y, penalty = scale(t.x), (t.y == 1).astype(np.uint8), 0.01
    w, b = run(
        "logistic-regression", "w b", x=x.astype("f"), y=y, penalty=penalty, rate=1, steps=2000
    )
    peer = LogisticRegression(C=1 / (penalty * len(x)), tol=1e-10, max_iter=1000).fit(x, y)
    yield compared("weights", w, peer.coef_[0], DESCENT)
    yield compared("bias", b, peer.intercept_[0], DESCENT)


def svm(run: Runner, t: Table) -> Iterator[Finding]:
    x, cost = scale(t.x), 0.01
    w, label = run("svm", "w label", x=x.astype("f"), y=t.y, k=t.classes, cost=cost, steps=1500)
    peer = LinearSVC(C=cost, dual=False, tol=1e-10).fit(x, t.y)
    yield compared("weights", w, np.vstack([peer.coef_.T, peer.intercept_]), DESCENT)
    yield compared("labels", label, peer.predict(x), 0)


def reconstruction_error(data: Array, w: Array, visible: Array, hidden: Array) -> float:
    return float(np.mean((data - expit(expit(data @ w + hidden) @ w.T + visible)) ** 2))


def rbm(run: Runner, t: Table) -> Iterator[Finding]:
    """The random numbers differ, and scikit-learn's chains persist, so only quality compares."""
    if t.name != "digits":
        return
    data, units, batch, rate, passes = t.x / t.x.max(), 32, 20, 0.1, 20
    w, visible, hidden, error = run(
        "rbm",
        "weights visible-bias hidden-bias error",
        x=t.single,
        h=units,
        batch=batch,
        rate=rate,
        steps=passes * len(data) // batch,
        seed=1,
    )
    ours = reconstruction_error(data, w, visible, hidden)
    yield compared("stated error", error, ours, 10 * SINGLE)
    peer = BernoulliRBM(
        units, learning_rate=rate, batch_size=batch, n_iter=passes, random_state=1
    ).fit(data)
    theirs = reconstruction_error(
        data, peer.components_.T, peer.intercept_visible_, peer.intercept_hidden_
    )
    yield Finding("reconstruction error over scikit-learn's", ours / theirs, 1)


MODELS = [
    k_means,
    naive_bayes,
    discriminant_analysis,
    linear_regression,
    standardise,
    logistic_regression,
    svm,
    rbm,
]


def read_table(path: Path) -> Table:
    cells = np.loadtxt(path, delimiter=",", skiprows=1)
    return Table(path.stem, cells[:, :-1], cells[:, -1].astype(np.int32))


def main() -> int:
    parser = argparse.ArgumentParser(description="Compares specs/ml with scikit-learn.")
    parser.add_argument("dslgen", type=Path)
    parser.add_argument("tables", type=Path)
    parser.add_argument("platform", nargs="?", default="native")
    arguments = parser.parse_args()
    tables = [read_table(arguments.tables / f"{name}.csv") for name in ("iris", "wine", "digits")]
    failures = 0
    with tempfile.TemporaryDirectory() as directory:
        run = Runner(str(arguments.dslgen.resolve()), arguments.platform, Path(directory))
        for model in MODELS:
            for table in tables:
                for finding in model(run, table):
                    agrees = finding.difference <= finding.allowed
                    failures += not agrees
                    print(
                        f"{'ok  ' if agrees else 'FAIL'} {model.__name__} on {table.name}: "
                        f"{finding.what}: {finding.difference:.2g} of {finding.allowed:.2g}",
                        flush=True,
                    )
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
