"""Compares dslgen with numpy, scipy.ndimage, scipy.signal and OpenCV.

    build/python/bin/python bench/compare.py build/dslgen [PHOTOGRAPH-DIRECTORY]

`scripts/setup --linters` makes that Python. Integer results must be equal. Float results must agree
to within the rounding of the narrower of the two calculations.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, signal

Array = NDArray[Any]

SPECS = Path(__file__).resolve().parent.parent / "specs"

# Tolerances, as shares of the largest value in the result: a few dozen roundings.
DOUBLE = 64 * 2.0**-53
SINGLE = 64 * 2.0**-24
# For a peer that computes a position along an axis of up to 1024 pixels in that type.
DOUBLE_POSITION = 2048 * 2.0**-53
SINGLE_POSITION = 2048 * 2.0**-24


@dataclass(frozen=True)
class Border:
    """A row of the table in docs/language.md."""

    spec: str
    opencv: int
    scipy: str
    numpy: Any


BORDERS = [
    Border("clamp", cv2.BORDER_REPLICATE, "nearest", "edge"),
    Border("mirror", cv2.BORDER_REFLECT_101, "mirror", "reflect"),
    Border("reflect", cv2.BORDER_REFLECT, "reflect", "symmetric"),
    Border("wrap", cv2.BORDER_WRAP, "grid-wrap", "wrap"),
    Border("(constant 0)", cv2.BORDER_CONSTANT, "grid-constant", "constant"),
]

# These have no symmetry and an even extent, so that a wrong flip or origin shows.
WEIGHTS = np.array([[1, -2, 0, 3], [4, 5, -6, 0], [0, 7, 2, -1]])
FOOTPRINT = np.array([[1, 1, 0, 0], [0, 1, 1, 1], [1, 0, 0, 0]], np.uint8)
HEIGHTS = np.array([[3, 0, -2], [1, 5, 0], [-4, 2, 7]])
CROSS = np.array([[0, 1, 0], [1, 1, 1], [0, 1, 0]], np.uint8)


@dataclass
class Case:
    """An expression of the picture a, and what each peer makes of it."""

    expression: str
    type: str
    peers: Mapping[str, Array]
    tolerance: float = 0
    shape: str = "(m n)"


@dataclass
class Trial:
    """A shipped spec, its inputs, and what its outputs should be."""

    spec: str
    inputs: Mapping[str, Array | float]
    outputs: Mapping[str, Array]
    tolerance: float = 0
    # The results are rounded to integers, and the expected values are not.
    rounded: bool = False
    # What is compared, where the peer treats the rim differently.
    part: Callable[[Array], Array] = field(default=lambda whole: whole)


def literal(array: Array) -> str:
    return str(array.tolist())


# Operators


def filters(border: Border, a: Array) -> Iterator[Case]:
    wide, real = a.astype(np.int64), a.astype(np.float64)
    option, mode = f":border {border.spec}", border.scipy
    weights, footprint = literal(WEIGHTS), literal(FOOTPRINT)

    def in_opencv(operation: Callable[..., Array], source: Array) -> Array:
        # Its filters refuse BORDER_WRAP, so the border is added first.
        padded = cv2.copyMakeBorder(source, 3, 3, 3, 3, border.opencv)
        return operation(padded)[3:-3, 3:-3]

    def filter2d(kernel: Array, anchor: tuple[int, int]) -> Array:
        kernel = kernel.astype(np.float64)
        return in_opencv(lambda x: cv2.filter2D(x, -1, kernel, anchor=anchor), real)

    yield Case(
        f"(crop a (-9 -9) ((+ m 18) (+ n 18)) {option})",
        "u8",
        {
            "numpy": np.pad(a, 9, border.numpy),
            "OpenCV": cv2.copyMakeBorder(a, 9, 9, 9, 9, border.opencv),
        },
        shape="((+ m 18) (+ n 18))",
    )
    yield Case(
        f"(correlate a {weights} {option})",
        "i16",
        {
            "scipy": ndimage.correlate(wide, WEIGHTS, mode=mode),
            "OpenCV": filter2d(WEIGHTS, (-1, -1)),
        },
    )
    yield Case(
        f"(convolve a {weights} {option})",
        "i16",
        {
            "scipy": ndimage.convolve(wide, WEIGHTS, mode=mode),
            "OpenCV": filter2d(np.flip(WEIGHTS), (1, 1)),
        },
    )
    yield Case(
        f"(erode a {footprint} {option})",
        "u8",
        {
            "scipy": ndimage.grey_erosion(a, footprint=FOOTPRINT, mode=mode),
            "OpenCV": in_opencv(lambda x: cv2.erode(x, FOOTPRINT), a),
        },
    )
    yield Case(
        f"(dilate a {footprint} {option})",
        "u8",
        {
            "scipy": ndimage.grey_dilation(a, footprint=FOOTPRINT, mode=mode),
            "OpenCV": in_opencv(lambda x: cv2.dilate(x, np.flip(FOOTPRINT), anchor=(1, 1)), a),
        },
    )
    # Sixteenths of a pixel are exact in every peer's arithmetic.
    rows, columns = np.indices(a.shape)
    y, x = (19 * rows + 3 * columns - 50) / 16, (21 * columns - 5 * rows - 30) / 16
    y32, x32 = np.array([y, x], np.float32)
    yield Case(
        "(forall ((i m) (j n)) (sample a (/ (+ (* 19 i) (* 3 j) -50) 16)"
        f" (/ (- (* 21 j) (* 5 i) 30) 16) {option}))",
        "f64",
        {
            "scipy": ndimage.map_coordinates(real, [y, x], order=1, mode=mode),
            "OpenCV": cv2.remap(
                a.astype(np.float32), x32, y32, cv2.INTER_LINEAR, borderMode=border.opencv
            ),
        },
    )


def smoothing(a: Array) -> Iterator[Case]:
    real = a.astype(np.float64)
    yield Case(
        f"(⊕ a {literal(WEIGHTS)} :origin (0 3))",
        "i16",
        {
            "scipy": ndimage.correlate(real, WEIGHTS, mode="nearest", origin=(-1, 1)),
            "OpenCV": cv2.filter2D(
                real, -1, WEIGHTS * 1.0, anchor=(3, 0), borderType=cv2.BORDER_REPLICATE
            ),
        },
    )
    yield Case(
        "(average a (box 3 4) :border mirror)",
        "f64",
        {
            "scipy": ndimage.uniform_filter(real, (3, 4), mode="mirror"),
            "OpenCV": cv2.blur(real, (4, 3)),
        },
        DOUBLE,
    )
    yield Case(
        "(⊕ (⊕ a (gaussian 1.5 3) :border mirror) (gaussian 1.5 3) :axes (1) :border mirror)",
        "f64",
        {
            "scipy": ndimage.gaussian_filter(real, 1.5, radius=3, mode="mirror"),
            "OpenCV": cv2.GaussianBlur(real, (7, 7), 1.5),
        },
        DOUBLE,
    )
    yield Case(
        "(median a (box 3 3))",
        "u8",
        {"scipy": ndimage.median_filter(a, 3, mode="nearest"), "OpenCV": cv2.medianBlur(a, 3)},
    )
    yield Case(
        f"(median a {literal(FOOTPRINT)} :border reflect)",
        "u8",
        {"scipy": ndimage.median_filter(a, footprint=FOOTPRINT)},
    )
    yield Case(
        "(rank a (diamond 1) 1 :border wrap)",
        "u8",
        {"scipy": ndimage.rank_filter(a, 1, footprint=CROSS, mode="wrap")},
    )


def morphology(a: Array) -> Iterator[Case]:
    wide = a.astype(np.int64)
    for name, in_scipy, in_opencv in [
        ("open", ndimage.grey_opening, cv2.MORPH_OPEN),
        ("close", ndimage.grey_closing, cv2.MORPH_CLOSE),
    ]:
        yield Case(
            f"({name} a {literal(FOOTPRINT)} :border reflect)",
            "u8",
            {"scipy": in_scipy(a, footprint=FOOTPRINT)},
        )
        yield Case(
            f"({name} a (disk 1) :border skip)",
            "u8",
            {"OpenCV": cv2.morphologyEx(a, in_opencv, CROSS)},
        )
    yield Case(
        f"(min-plus a (- {literal(HEIGHTS)}))",
        "i16",
        {"scipy": ndimage.grey_erosion(wide, structure=HEIGHTS, mode="nearest")},
    )
    yield Case(
        f"(max-plus a (flip {literal(HEIGHTS)}))",
        "i16",
        {"scipy": ndimage.grey_dilation(wide, structure=HEIGHTS, mode="nearest")},
    )


def resizing(a: Array) -> Iterator[Case]:
    real = a.astype(np.float64)
    m, n = a.shape

    def zoom(height: int, width: int, order: int) -> Array:
        factors = (height / m, width / n)
        return np.asarray(ndimage.zoom(real, factors, order=order, grid_mode=True, mode="nearest"))

    def resized(method: str, shape: str, peer: str, result: Array, tolerance: float = 0) -> Case:
        expression = f"(resize a {shape} :method {method})"
        return Case(expression, "f64", {peer: result}, tolerance, shape)

    shape, height, width = "((+ m 7) (div (+ n 2) 3))", m + 7, (n + 2) // 3
    yield resized("linear", shape, "scipy", zoom(height, width, 1), DOUBLE_POSITION)
    yield resized("linear", shape, "OpenCV", cv2.resize(real, (width, height)), SINGLE_POSITION)

    shape, height = "((div (+ m 1) 2) (div (+ n 2) 3))", (m + 1) // 2
    area = cv2.resize(real, (width, height), interpolation=cv2.INTER_AREA)
    yield resized("area", shape, "OpenCV", area, SINGLE)

    # At these factors no centre falls on a boundary, where the peers' rounding would decide.
    shape = "((* 3 m) (* 2 n))"
    yield resized("nearest", shape, "scipy", zoom(3 * m, 2 * n, 0))
    nearest = cv2.resize(a, (2 * n, 3 * m), interpolation=cv2.INTER_NEAREST_EXACT)
    yield resized("nearest", shape, "OpenCV", nearest)


def totals(a: Array) -> Iterator[Case]:
    wide = a.astype(np.int64)
    peers: dict[str, Callable[..., Any]] = {
        "sum": np.sum,
        "minimum": np.min,
        "maximum": np.max,
        "count": np.count_nonzero,
        "argmin": np.argmin,
        "argmax": np.argmax,
    }
    for name, peer in peers.items():
        yield Case(f"[({name} a)]", "i64", {"numpy": np.array([peer(wide)])}, shape="(1)")
        yield Case(f"({name} a :axis 0)", "i64", {"numpy": peer(wide, axis=0)}, shape="(n)")
    yield Case("(mean a :axis 1)", "f64", {"numpy": a.mean(axis=1)}, shape="(m)")
    yield Case("(scan max a :axis 1)", "u8", {"numpy": np.maximum.accumulate(a, axis=1)})
    yield Case(
        "(histogram a 256)",
        "i64",
        {
            "scipy": ndimage.histogram(wide, 0, 256, 256),
            "OpenCV": cv2.calcHist([a], [0], None, [256], [0, 256]).ravel(),
        },
        shape="(256)",
    )
    yield Case(
        "(histogram (>> a 4) 16 :weights a)",
        "i64",
        {"scipy": ndimage.sum_labels(wide, a >> 4, range(16))},
        shape="(16)",
    )


def elements(a: Array) -> Iterator[Case]:
    wide = a.astype(np.int64)
    halves = 1.5 * wide - 60
    yield Case(
        "(- (* 1.5 a) 60)",
        "u8",
        {
            "numpy": np.clip(np.rint(halves), 0, 255),
            "OpenCV": cv2.addWeighted(a, 1.5, a, 0, -60),
        },
    )
    yield Case("(trunc (- (* 1.5 a) 60))", "i64", {"numpy": halves.astype(np.int64)})
    yield Case("(wrap u8 (* -3 a))", "i64", {"numpy": (-3 * wide).astype(np.uint8)})
    yield Case("(div (- a 99) 7)", "i16", {"numpy": (wide - 99) // 7})
    yield Case("(mod (- a 99) -7)", "i16", {"numpy": (wide - 99) % -7})
    yield Case("(flip a)", "u8", {"OpenCV": cv2.flip(a, -1)})
    yield Case("(transpose a)", "u8", {"OpenCV": cv2.transpose(a)}, shape="(n m)")
    yield Case(
        "(shift a 2 -3)", "u8", {"scipy": ndimage.shift(a, (-2, 3), order=0, mode="nearest")}
    )


GROUPS: list[Callable[[Array], Iterator[Case]]] = [
    *(partial(filters, border) for border in BORDERS),
    smoothing,
    morphology,
    resizing,
    totals,
    elements,
]


# Shipped specs


def inner(width: int) -> Callable[[Array], Array]:
    return lambda whole: whole[width:-width, width:-width]


def filter_specs(a: Array) -> Iterator[Trial]:
    real = a.astype(np.float64)
    blurred = ndimage.gaussian_filter(real, 2.5, radius=8, mode="mirror")
    yield Trial("image/gaussian", {"a": a, "sigma": 2.5}, {"b": blurred}, SINGLE, rounded=True)
    yield Trial("image/median", {"a": a}, {"b": cv2.medianBlur(a, 3)})
    top_hat = cv2.morphologyEx(a, cv2.MORPH_TOPHAT, np.ones((15, 15), np.uint8))
    yield Trial("image/top-hat", {"a": a}, {"b": top_hat})

    edges = cv2.Canny(cv2.GaussianBlur(a, (5, 5), 0, borderType=cv2.BORDER_REPLICATE), 40, 100)
    yield Trial("image/canny", {"a": a, "low": 40, "high": 100}, {"b": edges > 0})
    response = cv2.cornerHarris(a, 3, 3, 0.04)
    yield Trial("image/harris", {"a": a, "quality": 0.02}, {"response": response}, SINGLE)

    # OpenCV's bilateral window is round, and its guided filter is not in the main library.
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(real, 2, "reflect"), (5, 5))
    p, q = np.indices((5, 5)) - 2
    weights = np.exp(-(p**2 + q**2) / 4.5 - (windows - real[..., None, None]) ** 2 / 1250)
    smooth = np.average(windows, (2, 3), weights)
    yield Trial("image/bilateral", {"a": a, "sigma": 25}, {"b": smooth}, SINGLE, rounded=True)

    mean = partial(ndimage.uniform_filter, size=9)
    variance = mean(real**2) - mean(real) ** 2
    slope = variance / (variance + 400)
    smooth = mean(slope) * real + mean((1 - slope) * mean(real))
    yield Trial("image/guided", {"a": a, "contrast": 20}, {"b": smooth}, SINGLE, rounded=True)


def geometry_specs(a: Array) -> Iterator[Trial]:
    # pyrUp mirrors the doubled picture, so an odd extent has another border there.
    even = a[: a.shape[0] // 2 * 2, : a.shape[1] // 2 * 2]
    half = cv2.pyrDown(even)
    detail = even.astype(np.int16) - cv2.pyrUp(half)
    yield Trial("image/pyramid", {"a": even}, {"b": half, "detail": detail})

    matrix = np.array([[0.875, -0.5, 20.25], [0.5, 0.875, -11]], np.float32)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    warped = cv2.warpAffine(a.astype(np.float32), matrix, a.shape[::-1], flags=flags)
    yield Trial("image/affine-warp", {"a": a, "matrix": matrix}, {"b": np.rint(warped)})

    colour = np.dstack([a, np.flip(a), 255 - a])
    small = cv2.resize(colour.astype(np.float64), (23, 17), interpolation=cv2.INTER_AREA)
    inputs: dict[str, Array | float] = {"a": colour, "h": 17, "w": 23}
    yield Trial("image/thumbnail", inputs, {"b": small}, SINGLE, rounded=True)

    right = np.roll(a, -5, axis=1)
    shifted = [ndimage.shift(right, (0, d), order=0, mode="nearest") for d in range(16)]
    differences = np.abs(a.astype(np.int64) - shifted)
    costs = ndimage.correlate(differences, np.ones((1, 5, 5)), mode="nearest")
    yield Trial("image/stereo", {"a": a, "right": right}, {"b": costs.argmin(axis=0)})


def colour_specs(a: Array) -> Iterator[Trial]:
    colour = cv2.cvtColor(a, cv2.COLOR_BayerRGGB2RGB)
    yield Trial("image/demosaic", {"a": a}, {"b": colour}, part=inner(1))

    frame = a[: a.shape[0] // 3 * 3, : a.shape[1] // 2 * 2]
    yield Trial(
        "image/nv12-to-rgb", {"a": frame}, {"b": cv2.cvtColor(frame, cv2.COLOR_YUV2RGB_NV12)}
    )

    # A flat grey card with a stuck pixel, seen through gains of 2 and 4: 800/4031 is 123 in sRGB.
    raw = np.tile(np.array([[400, 800], [800, 200]], np.uint16) + 64, (9, 25))
    raw[7, 8] = 4095
    inputs: dict[str, Array | float] = {"a": raw, "black": 64, "red-gain": 2, "blue-gain": 4}
    yield Trial("image/camera", inputs, {"b": np.full((*raw.shape, 3), 123)})

    part = a[:60, :90]
    yield Trial("image/dither", {"a": part}, {"b": floyd_steinberg(part)})


def floyd_steinberg(a: Array) -> Array:
    """As textbooks give it: each pixel hands its error on."""
    white = np.zeros(a.shape, bool)
    sixteenths = np.zeros((a.shape[0] + 1, a.shape[1] + 2), np.int64)
    shares = np.array([[0, 0, 7], [3, 5, 1]])
    for i, j in np.ndindex(a.shape):
        level = a[i, j] + ((sixteenths[i, j + 1] + 8) >> 4)
        white[i, j] = level >= 128
        sixteenths[i : i + 2, j : j + 3] += (level - 255 * white[i, j]) * shares
    return white


def measuring_specs(a: Array) -> Iterator[Trial]:
    yield Trial("image/equalise", {"a": a}, {"b": cv2.equalizeHist(a)})
    yield Trial("image/integral", {"a": a}, {"b": cv2.integral(a)[1:, 1:]})
    threshold, above = cv2.threshold(a, 0, 1, cv2.THRESH_OTSU)
    yield Trial("image/otsu", {"a": a}, {"b": above, "threshold": np.array(threshold)})

    inputs: dict[str, Array | float] = {"a": a, "threshold": 120}
    distances = ndimage.distance_transform_cdt(a > 120, "taxicab")
    yield Trial("image/distance", inputs, {"b": distances})
    labels, count = ndimage.label(a > 120)
    numbers, firsts = np.unique(labels, return_index=True)
    renamed = np.where(labels, firsts[np.searchsorted(numbers, labels)] + 1, 0)
    yield Trial("image/label", inputs, {"b": renamed, "components": np.array(count)})

    volume = np.stack([np.roll(a, k, axis=0) for k in range(5)]).astype(np.int16) * 8 - 1000
    bell = np.einsum("i,j,k", *[[1, 2, 1]] * 3)
    smooth = (ndimage.correlate(volume.astype(np.int64), bell, mode="nearest") + 32) >> 6
    view = np.clip(np.rint(smooth.max(axis=0) / 4), 0, 255)
    yield Trial("image/ct-scan", {"a": volume}, {"b": view, "bone-voxels": np.sum(smooth > 300)})


def signal_specs(random: np.random.Generator) -> Iterator[Trial]:
    x = random.uniform(-1, 1, 5001).astype(np.float32)
    taps = signal.firwin(33, 0.2).astype(np.float32)
    yield Trial("signal/fir", {"x": x, "taps": taps}, {"y": signal.lfilter(taps, 1.0, x)}, SINGLE)

    stereo = np.column_stack([x, np.flip(x)])
    low = signal.lfilter(*signal.butter(2, 1 / 64, fs=1), stereo, axis=0)
    yield Trial("signal/biquad", {"x": stereo, "cutoff": 1 / 64, "q": 0.5**0.5}, {"y": low}, SINGLE)

    pcm = (x * 16000).astype(np.int16)
    half = signal.resample_poly(pcm.astype(np.float64), 1, 2, window=signal.firwin(31, 0.5))
    yield Trial("signal/decimate", {"x": pcm}, {"y": half}, SINGLE, rounded=True)

    quiet = x / 4
    power = quiet.astype(np.float64) ** 2
    fall = 0.96875 ** np.arange(x.size)
    outputs = {
        "y": np.maximum.accumulate(np.abs(quiet) / fall) * fall,
        "peak-db": 10 * np.log10(power.max()),
        "rms-db": 10 * np.log10(power.mean()),
    }
    yield Trial("signal/meter", {"x": quiet, "decay": 0.96875}, outputs, SINGLE)


def picture_specs(a: Array) -> Iterator[Trial]:
    for trials in (filter_specs, geometry_specs, colour_specs, measuring_specs):
        yield from trials(a)


# Running dslgen


@dataclass
class Comparison:
    dslgen: Path
    directory: Path
    agreed: int = 0
    differed: int = 0

    def run(
        self, spec: Path, engine: str, inputs: Mapping[str, Array | float], outputs: list[str]
    ) -> dict[str, Array]:
        command = [str(self.dslgen), "run", str(spec), engine]
        for name, value in inputs.items():
            if isinstance(value, np.ndarray):
                np.save(self.directory / name, value)
                command.append(f"{name}={self.directory / name}.npy")
            else:
                command.append(f"{name}={value}")
        files = {name: self.directory / f"{name}.npy" for name in outputs}
        subprocess.run(
            command + [f"{name}={file}" for name, file in files.items()],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        return {name: np.load(file) for name, file in files.items()}

    def judge(self, title: str, ours: Array, theirs: Array, allowed: float) -> None:
        if ours.shape != theirs.shape:
            complaint = f"the shape is {ours.shape}, not {theirs.shape}"
        else:
            error = np.abs(ours.astype(np.float64) - theirs)
            wrong = np.count_nonzero(~(error <= allowed))
            complaint = f"{wrong} of {ours.size} differ, by up to {error.max()}" if wrong else ""
        if complaint:
            print(f"FAIL: {title}: {complaint}", flush=True)
            self.differed += 1
        else:
            self.agreed += 1

    def operators(self, title: str, a: Array, engine: str, cases: list[Case]) -> None:
        lines = ["(input a u8 (m n))", "(precision f64)"]
        names = [f"result{k}" for k in range(len(cases))]
        for name, case in zip(names, cases, strict=True):
            lines += [f"(output {name} {case.type} {case.shape})", f"(= {name} {case.expression})"]
        spec = self.directory / "operators.ins"
        spec.write_text("\n".join(lines), encoding="utf-8")
        results = self.run(spec, engine, {"a": a}, names)
        for name, case in zip(names, cases, strict=True):
            for peer, theirs in case.peers.items():
                where = f"{case.expression} on {title} ({engine}) against {peer}"
                self.judge(where, results[name], theirs, case.tolerance * np.abs(theirs).max())

    def shipped(self, title: str, engine: str, trial: Trial) -> None:
        results = self.run(SPECS / f"{trial.spec}.ins", engine, trial.inputs, list(trial.outputs))
        for name, theirs in trial.outputs.items():
            allowed = trial.tolerance * np.abs(theirs).max() + (0.5 if trial.rounded else 0)
            where = f"{name} of {trial.spec} on {title} ({engine})"
            self.judge(where, trial.part(results[name]), trial.part(theirs), allowed)


def read_photographs(directory: Path) -> dict[str, Array]:
    pictures = {}
    for path in sorted(directory.glob("*.png")):
        picture = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
        if picture is None:
            sys.exit(f"cannot read {path}")
        pictures[path.name] = picture
    if not pictures:
        sys.exit(f"there are no PNG files in {directory}")
    return pictures


def compare(comparison: Comparison, photographs: dict[str, Array]) -> None:
    """Compiling takes most of the time, so each spec is compiled for one picture of those at hand,
    in turn. The evaluator covers the small sizes."""
    random = np.random.default_rng(1)

    def noise(m: int, n: int) -> Array:
        return random.integers(0, 256, (m, n), np.uint8)

    large = [("noise", noise(203, 331)), *photographs.items()]
    for k, group in enumerate(GROUPS):
        for m, n in [(1, 1), (2, 7), (5, 3), (37, 45)]:
            a = noise(m, n)
            comparison.operators(f"{m} x {n} of noise", a, "--reference", list(group(a)))
        title, a = large[k % len(large)]
        comparison.operators(title, a, "native", list(group(a)))

    for trial in picture_specs(noise(37, 45)):
        comparison.shipped("noise", "--reference", trial)
    for first, (title, a) in enumerate(large):
        for trial in list(picture_specs(a))[first :: len(large)]:
            comparison.shipped(title, "native", trial)
    for trial in signal_specs(random):
        for engine in ("--reference", "native"):
            comparison.shipped("noise", engine, trial)


def main() -> int:
    parser = argparse.ArgumentParser(description="Compares dslgen with scipy and OpenCV.")
    parser.add_argument("dslgen", type=Path)
    parser.add_argument("photographs", type=Path, nargs="?", help="a directory of PNG files")
    arguments = parser.parse_args()
    photographs = read_photographs(arguments.photographs) if arguments.photographs else {}
    with tempfile.TemporaryDirectory() as directory:
        comparison = Comparison(arguments.dslgen.resolve(), Path(directory))
        compare(comparison, photographs)
    print(f"{comparison.agreed} results agree and {comparison.differed} differ")
    return 1 if comparison.differed else 0


if __name__ == "__main__":
    sys.exit(main())
