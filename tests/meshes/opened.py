"""Opens dslgen's VTK files with meshio, and finds each value on the element that it belongs to."""

import os
import subprocess
import unittest
from pathlib import Path

import meshio
import numpy as np
from numpy.testing import assert_array_equal
from numpy.typing import NDArray

HERE = Path(__file__).parent
STRIP, WEDGE = f"m={HERE / 'strip.msh'}", f"m={HERE / 'wedge.msh'}"
NAN = float("nan")


def saved(kernel: str, names: str, path: str, *others: str, settings: str = "") -> meshio.Mesh:
    first, *rest = names.split()
    outputs = [f"{first}={path[-3:]}{settings}:{path}"] + [f"{name}={path}" for name in rest]
    command = [os.environ["DSLGEN"], "run", str(HERE / "fields.ins"), "--reference"]
    subprocess.run([*command, "--kernel", kernel, *outputs, *others], check=True)
    return meshio.read(path)


def cells_of(mesh: meshio.Mesh) -> list[list[int]]:
    return [row for block in mesh.cells for row in block.data.tolist()]


def on_cells(mesh: meshio.Mesh, name: str) -> NDArray[np.float64]:
    return np.asarray(np.concatenate(mesh.cell_data[name]).squeeze())


def middles(mesh: meshio.Mesh) -> NDArray[np.float64]:
    return np.array([mesh.points[row].mean(axis=0) for row in cells_of(mesh)])


class Legacy(unittest.TestCase):
    path = "out.vtk"
    odd_name = "a<b&c%25"  # meshio leaves a name's escapes as they are.

    def test_vertices_and_cells(self) -> None:
        mesh = saved("plane", "height a<b&c% cell", self.path, STRIP)
        assert_array_equal(mesh.points[[1, 4]], [[1, 0, 0], [1, 1.5, 0]])
        self.assertEqual([block.type for block in mesh.cells], ["quad", "triangle"])
        self.assertEqual(cells_of(mesh), [[0, 1, 4, 3], [1, 2, 5], [1, 4, 5]])
        assert_array_equal(mesh.point_data["height"].squeeze(), np.arange(6) + 0.5)
        assert_array_equal(mesh.point_data[self.odd_name][:2], [[0, 1, 0], [10, 11, 0]])
        assert_array_equal(on_cells(mesh, "cell"), [-1, 0, 1])
        self.assertEqual(on_cells(mesh, "cell").dtype.kind, "i")

    def test_edges(self) -> None:
        mesh = saved("plane", "edge", self.path, STRIP)
        edges = [[0, 1], [0, 3], [1, 2], [1, 4], [1, 5], [2, 5], [3, 4], [4, 5]]
        self.assertEqual(cells_of(mesh), edges)
        assert_array_equal(on_cells(mesh, "edge"), np.arange(8) << 40)

    def test_all_parts_of_tetrahedra(self) -> None:
        mesh = saved("solid", "cell face edge", self.path, WEDGE)
        self.assertEqual([block.type for block in mesh.cells], ["tetra", "triangle", "line"])
        self.assertEqual(
            " ".join("".join(map(str, row)) for row in cells_of(mesh)),
            "0123 1234 012 013 023 123 124 134 234 01 02 03 12 13 14 23 24 34",
        )
        assert_array_equal(on_cells(mesh, "cell"), [0, 1] + [NAN] * 16)
        assert_array_equal(on_cells(mesh, "face"), [NAN] * 2 + [*range(7)] + [NAN] * 9)
        assert_array_equal(on_cells(mesh, "edge"), [NAN] * 9 + [*range(9)])

    def test_mesh_among_the_outputs(self) -> None:
        mesh = saved("made", "edge corners positions", self.path, STRIP, settings=",on=edges")
        assert_array_equal(middles(mesh), [[2, 0, 0], [0, 2.5, 0], [2, 2.5, 0]])
        self.assertEqual([*mesh.cell_data, *mesh.point_data], ["edge"])

    def test_uniform(self) -> None:
        for names, counts in [
            ("cell vertex", [24]),
            ("vertex", []),
            ("x-face", [30]),
            ("cell y-edge x-face vertex", [24, 45, 30]),
        ]:
            mesh = saved("box", names, self.path, "nz=2", "ny=3", "nx=4")
            assert_array_equal(mesh.points.max(axis=0), [4, 3, 2])
            if "vertex" in names:
                values = mesh.point_data["vertex"].squeeze()
                assert_array_equal(values, mesh.points @ [1, 10, 100])
            for name, count in zip(names.split(), counts, strict=False):
                values = on_cells(mesh, name)
                own = ~np.isnan(values)
                self.assertEqual(own.sum(), count)
                assert_array_equal(values[own], middles(mesh)[own] @ [1, 10, 100])

    def test_vectors_and_settings(self) -> None:
        sizes = "ny=2", "nx=3"
        mesh = saved("sheet", "flow", self.path, *sizes, settings=",spacing=2+4,origin=-1")
        assert_array_equal(on_cells(mesh, "flow") * [2, 4, 0] - [1, 1, 0], middles(mesh))
        mesh = saved("sheet", "line", self.path, *sizes, settings=",axes=1,on=vertices")
        assert_array_equal(mesh.point_data["line"].squeeze(), mesh.points[:, 0])

    def test_meshes_that_the_spec_makes(self) -> None:
        for kernel, mesh_name, cells in ("plate", "", 6), ("two", "coarse", 4), ("two", "Fine", 16):
            name = f"on-{mesh_name.lower()}" if mesh_name else "middle"
            settings = f",mesh={mesh_name}" if mesh_name else ""
            mesh = saved(kernel, name, self.path, "n=2", settings=settings)
            self.assertEqual(len(cells_of(mesh)), cells)
            assert_array_equal(on_cells(mesh, name), middles(mesh))
        mesh = saved("plate", "place", self.path, "n=2")
        assert_array_equal(mesh.point_data["place"], mesh.points)


class Xml(Legacy):
    path = "out.vtu"
    odd_name = "a<b&c%"


if __name__ == "__main__":
    unittest.main()
