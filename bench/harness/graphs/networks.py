"""Graph algorithms on a skewed graph, against NetworKit and hand-written C."""

import math
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, TypeAlias

import networkit
import numpy as np

from ..common import Array, Failure
from ..data.race import SPECS, Race, Run, cached, require_close
from .kernels import Kernel, Prepared, Workload, by_hand, timed

EDGES, EDGES_FOR_EACH_NODE = 2**24, 16
ITERATIONS, DAMPING = 10, 0.85
UNREACHED = np.iinfo(np.int64).max

# One of NetworKit's, whose answer is read from it after the clock has stopped.
Algorithm: TypeAlias = networkit.base.Algorithm


def draw_edges(bits: int, count: int) -> Array:
    """Distinct edges with no loops, in order, each as tail * nodes + head. This is R-MAT with
    Graph 500's chances, and the nodes are then numbered at random."""
    random = np.random.default_rng(0)
    ids = random.permutation(2**bits)
    edges = np.zeros(0, np.int64)
    while len(edges) < count:
        tails, heads = np.zeros((2, (count - len(edges)) * 9 // 8 + 64), np.int32)
        for _ in range(bits):
            chance = random.integers(0, 100, len(tails), np.uint8)
            tails += tails + (chance >= 76)
            heads += heads + ((chance >= 57) ^ (chance >= 76) ^ (chance >= 95))
        edges = np.sort(np.concatenate([edges, (ids[tails] << bits | ids[heads])[tails != heads]]))
        edges = edges[np.diff(edges, prepend=-1) != 0]
    return np.delete(edges, random.choice(len(edges), len(edges) - count, replace=False))


@dataclass(frozen=True, eq=False)
class Graph:
    nodes: int
    tails: Array
    heads: Array
    starts: Array
    weights: Array

    @property
    def size(self) -> str:
        return f"{len(self.heads):,} edges"

    @property
    def source(self) -> int:
        """The first node with a typical number of edges. It reaches most others."""
        return int(np.argmax(np.diff(self.starts) >= EDGES_FOR_EACH_NODE))

    def arguments(self) -> dict[str, object]:
        rows = {"g_starts": self.starts, "g_targets": self.heads, "g_weights": self.weights}
        return {**rows, "n": self.nodes, "e": len(self.heads), "edges": len(self.heads)}


@cache
def skewed(share: float) -> Graph:
    bits = max(round(math.log2(EDGES * share / EDGES_FOR_EACH_NODE)), 8)
    edges = cached(f"rmat-{bits}", lambda: draw_edges(bits, EDGES_FOR_EACH_NODE << bits))
    tails, heads = (edges >> bits).astype(np.int32), (edges & (2**bits - 1)).astype(np.int32)
    starts = np.searchsorted(tails, np.arange(2**bits + 1))
    return Graph(2**bits, tails, heads, starts, 1 - np.random.default_rng(1).random(len(edges)))


@cache
def network(graph: Graph, weighted: bool = False, directed: bool = True) -> tuple[Any, float]:
    """NetworKit's graph, and the seconds to build it from arrays."""
    ends = np.stack([graph.tails, graph.heads]).astype(np.uint64)
    if not directed:
        ends = np.unique(np.sort(ends, axis=0), axis=1)
    pairs = tuple(np.ascontiguousarray(end) for end in ends)
    data = (graph.weights, pairs) if weighted else pairs
    return timed(lambda: networkit.GraphFromCoo(data, graph.nodes, weighted, directed))


def ran(algorithm: Algorithm) -> Algorithm:
    algorithm.run()
    return algorithm


def filling(kernel: Kernel, graph: Graph, threads: int, result: Array, **more: object) -> Run:
    """dslgen's side, whose answer is `result`. NetworKit gets the same threads."""
    networkit.setNumberOfThreads(threads)
    kernel.prepare(threads, **graph.arguments(), result=result, **more)

    def run(_: int) -> Array:
        kernel.call()
        return result

    return run


def ranking(kernel: Kernel, graph: Graph, threads: int) -> Run:
    ranks = np.zeros(graph.nodes)
    return filling(kernel, graph, threads, ranks, iterations=ITERATIONS, damping=DAMPING)


def require_same_ranks(ours: Array, theirs: Array) -> None:
    require_close("a rank over the peer's", ours / theirs, np.ones(len(ours)), 1e-9)


def pagerank(kernel: Kernel, threads: int, share: float) -> Prepared:
    graph = skewed(share)
    built, seconds = network(graph)

    def peer(_: int) -> Algorithm:
        sinks = networkit.centrality.SinkHandling.DistributeSinks
        algorithm = networkit.centrality.PageRank(built, DAMPING, 0, distributeSinks=sinks)
        algorithm.maxIterations = ITERATIONS
        return ran(algorithm)

    def check(ours: Array, theirs: Algorithm) -> None:
        require_same_ranks(ours, np.array(theirs.scores()))

    race = Race(graph.size, ranking(kernel, graph, threads), {"PageRank": peer}, check)
    return race, {"PageRank": seconds}


def pagerank_by_hand(kernel: Kernel, threads: int, share: float) -> Prepared:
    graph = skewed(share)
    library = by_hand("pagerank", "rank_nodes")
    arrays: dict[str, Array] = {
        "in_starts": np.zeros(graph.nodes + 1, np.int64),
        "sources": np.zeros(len(graph.heads), np.int32),
        "ranks": np.zeros(graph.nodes),
        "room": np.zeros(2 * graph.nodes),
    }
    given = {**graph.arguments(), **arrays, "iterations": ITERATIONS, "damping": DAMPING}
    _, seconds = timed(lambda: library.call("reverse_edges", given))

    def peer(ahead: int, _: int) -> Array:
        library.call("rank_nodes", {**given, "threads": threads, "ahead": ahead})
        return arrays["ranks"]

    variants = {f"prefetching {ahead} ahead": partial(peer, ahead) for ahead in (64, 256)}
    variants["no prefetching"] = partial(peer, 0)
    race = Race(graph.size, ranking(kernel, graph, threads), variants, require_same_ranks)
    return race, dict.fromkeys(variants, seconds)


def require_same_distances(far: float, ours: Array, theirs: Algorithm) -> None:
    """`far` is dslgen's distance to a node that is not reached. NetworKit's is the greatest f64."""
    distances = np.array(theirs.getDistances())
    reached = distances < np.finfo(float).max
    if not np.array_equal(ours != far, reached) or reached.sum() < len(ours) / 4:
        raise Failure("the nodes that are reached differ from the peer's, or are few")
    require_close("the distances", ours[reached], distances[reached], 1e-12)


def bfs(kernel: Kernel, threads: int, share: float) -> Prepared:
    graph = skewed(share)
    (built, seconds), source = network(graph), graph.source
    ours = filling(kernel, graph, threads, np.zeros(graph.nodes, np.int64), source=source)
    variants = {"BFS": lambda _: ran(networkit.distance.BFS(built, source, storePaths=False))}
    race = Race(graph.size, ours, variants, partial(require_same_distances, UNREACHED))
    return race, {"BFS": seconds}


def sssp(kernel: Kernel, threads: int, share: float) -> Prepared:
    graph = skewed(share)
    (built, seconds), source = network(graph, weighted=True), graph.source
    ours = filling(kernel, graph, threads, np.zeros(graph.nodes), source=source)
    search = partial(networkit.distance.Dijkstra, built, source, storePaths=False)
    variants = {"Dijkstra": lambda _: ran(search())}
    race = Race(graph.size, ours, variants, partial(require_same_distances, math.inf))
    return race, {"Dijkstra": seconds}


def wcc(kernel: Kernel, threads: int, share: float) -> Prepared:
    graph = skewed(share)
    built, seconds = network(graph)

    def check(ours: Array, theirs: Algorithm) -> None:
        labels = theirs.getPartition().getVector()
        _, least, component = np.unique(labels, return_index=True, return_inverse=True)
        require_close("the components", ours, least[component])

    ours = filling(kernel, graph, threads, np.zeros(graph.nodes, np.int32))
    variants = {"weak": lambda _: ran(networkit.components.WeaklyConnectedComponents(built))}
    return Race(graph.size, ours, variants, check), {"weak": seconds}


def triangles(kernel: Kernel, threads: int, share: float) -> Prepared:
    graph = skewed(share / 8)
    built, seconds = network(graph, directed=False)
    degrees = np.array([built.degree(node) for node in range(graph.nodes)])
    count = np.zeros(1, np.int64)

    def check(ours: Array, theirs: Algorithm) -> None:
        corners = np.rint(np.array(theirs.scores()) * degrees * (degrees - 1) / 2).sum()
        require_close("the count", ours, np.array([corners / 3]))

    ours = filling(kernel, graph, threads, count, triangles_2=count)
    clustering = partial(networkit.centrality.LocalClusteringCoefficient, built, turbo=True)
    variants = {"clustering": lambda _: ran(clustering())}
    return Race(graph.size, ours, variants, check), {"clustering": seconds}


WORKLOADS = (
    Workload("pagerank", "NetworKit", SPECS / "graph" / "pagerank.ins", pagerank),
    Workload("pagerank-c", "C", SPECS / "graph" / "pagerank.ins", pagerank_by_hand),
    Workload("bfs", "NetworKit", SPECS / "graph" / "bfs.ins", bfs),
    Workload("sssp", "NetworKit", SPECS / "graph" / "sssp.ins", sssp),
    Workload("wcc", "NetworKit", SPECS / "graph" / "wcc.ins", wcc),
    Workload("triangles", "NetworKit", SPECS / "graph" / "triangles.ins", triangles),
)
