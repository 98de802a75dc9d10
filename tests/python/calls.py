"""Calls the module that tests/python.sh has made of kernels.ins."""

# The module is made afresh, so nothing here knows its types.
# ruff: noqa: ANN401

import ctypes
import datetime
import importlib
import os
import subprocess
import symtable
import types
import unittest
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

kernels: Any = importlib.import_module("kernels")


def views(shape: tuple[int, ...], dtype: Any) -> Iterator[tuple[str, bool, Any, Any]]:
    """A name, whether the C can take it as it is, a writable view, and the array under it."""
    room = tuple(2 * length + 1 for length in shape)
    corner = tuple(slice(length) for length in shape)
    is_padded_fit = shape[-1] != 3
    base = np.zeros(shape, dtype)
    yield "dense", True, base, base
    base = np.zeros(shape, dtype)
    yield "upside down", True, base[::-1], base
    base = np.zeros(room, dtype)
    yield "padded", is_padded_fit, base[corner], base
    base = np.zeros(room, dtype)
    yield "every other row", is_padded_fit, base[::-2][corner], base
    base = np.zeros(room, dtype)
    yield "every other column", False, base[..., ::2][corner], base
    base = np.zeros(shape, dtype)
    yield "mirrored", False, base[..., ::-1], base
    base = np.zeros(shape[::-1], dtype)
    yield "transposed", False, base.T, base
    if np.dtype(dtype).itemsize > 1:
        base = np.zeros(shape, np.dtype(dtype).newbyteorder())
        yield "byte-swapped", False, base, base
        odd = np.zeros(np.zeros(shape, dtype).nbytes + 1, np.uint8)[1:].view(dtype)
        yield "unaligned", False, odd.reshape(shape), odd


class Calls(unittest.TestCase):
    def try_views(self, function: Any, given: Any, wanted: Any, *scalars: float) -> None:
        for name, is_fit, a, _ in views(given.shape, given.dtype):
            for out_name, is_out_fit, out, base in views(wanted.shape, wanted.dtype):
                a[...] = given
                real = kernels._Call.arguments
                spy = mock.patch.object(kernels._Call, "arguments", autospec=True, side_effect=real)
                with self.subTest(a=name, out=out_name), spy as call:
                    self.assertIs(function(a, *scalars, out=out), out)
                    np.testing.assert_array_equal(out, wanted)
                    self.assertEqual(np.count_nonzero(base), wanted.size)
                    passed = [x.value for x in real(*call.call_args.args)]
                    self.assertEqual(a.ctypes.data in passed, is_fit)
                    self.assertEqual(out.ctypes.data in passed, is_out_fit)

    def test_views(self) -> None:
        a = np.arange(1, 21, dtype=np.uint8).reshape(4, 5)
        self.try_views(kernels.scale, a, a * np.float32(0.5), 0.5)
        planes = np.arange(300, 360, dtype=np.int16).reshape(3, 4, 5)
        self.try_views(kernels.planes, planes, planes.transpose(1, 2, 0))
        windows = np.lib.stride_tricks.sliding_window_view(a.ravel(), 3)
        for view in np.broadcast_to(a[0], (4, 5)), windows, a[:0], a[:, :0], a[:1], a[:, :1]:
            np.testing.assert_array_equal(kernels.scale(view, 2), 2 * view)

    def test_in_place(self) -> None:
        a = np.array([1, 2, 3], np.int32)
        kernels.running(a, out=a)
        self.assertEqual(a.tolist(), [10, 9, 6])
        kernels.running(a, out=a[::-1], threads=2)
        self.assertEqual(a.tolist(), [25, 44, 54])

    def test_names_scalars_and_outputs(self) -> None:
        sums, signs, total = kernels.range_(
            lambda_=[-1, 5], out_=True, low_pass_=1 << 40, low_pass=2
        )
        self.assertEqual((sums - (1 << 40)).tolist(), [1, 7])
        self.assertEqual((signs.dtype, signs.tolist()), (np.bool_, [False, True]))
        self.assertEqual((type(total), total), (int, 4))
        self.assertIs(kernels.range_([-1, 5], False, 0, 1, out=(None, signs))[1], signs)
        self.assertEqual(signs.tolist(), [True, False])

    def test_sizes(self) -> None:
        def shapes(length: int, zoom: float, **more: Any) -> list[tuple[int, ...]]:
            return [x.shape for x in kernels.halves(np.zeros(length, np.uint8), zoom, **more)]

        self.assertEqual(shapes(3, 0.75), [(6,), (4, 1)])  # a half rounds to even
        self.assertEqual(shapes(3, 0.5, n=7), [(7,), (4, 3)])
        self.assertEqual(shapes(3, -1, out=(np.zeros(7, np.uint8), None)), [(7,), (0, 3)])
        self.assertEqual(shapes(5000, float("nan")), [(10000,), (0, 3)])
        self.assertEqual(shapes(5, 0.05), [(10,), (0, 3)])  # in doubles, it would round up
        self.assertEqual(kernels.fill(h=1, w=2).tolist(), [[7, 7]])
        self.assertEqual(kernels.fill(out=np.zeros((2, 1), np.uint8)).tolist(), [[7], [7]])

    def test_extents_agree_with_the_evaluator(self) -> None:
        spec = Path(__file__).with_name("kernels.ins")
        run = [os.environ["DSLGEN"], "run", str(spec), "--reference", "--kernel", "extents"]
        for values in [
            (2**62 + 5, 70, 0.9, 7.3),
            (-(2**63), -1, 1e30, -1.0),
            (-7, 0, 2.5, 1e300),
            (123456789012, -128, -1.0, 2.0),
        ]:
            given = [f"{name}={value}" for name, value in zip("pqxy", values, strict=True)]
            subprocess.run([*run, *given, "b=b.npy", "c=c.npy", "d=d.npy"], check=True)
            wanted = [np.load(f"{name}.npy").shape for name in "bcd"]
            self.assertEqual([x.shape for x in kernels.extents(*values)], wanted)

    def test_widening(self) -> None:
        self.assertEqual(kernels.running(np.array([200], np.uint8)).tolist(), [200])
        self.assertEqual(kernels.scale([[2.0]], np.float64(0.1))[0, 0], np.float32(0.2))

    def test_mistakes(self) -> None:
        a = np.ones((2, 2), np.uint8)
        fixed = np.zeros((2, 2), np.float32)
        fixed.flags.writeable = False
        repeated = np.lib.stride_tricks.as_strided(np.zeros(2, np.float32), (2, 2), (0, 4))
        room = np.zeros(6, np.uint8)
        mistakes: list[tuple[type[Exception], str, Any]] = [
            (TypeError, "a.astype(np.uint8)", lambda: kernels.scale(a.astype(np.int8), 1)),
            (TypeError, "has a mask", lambda: kernels.scale(np.ma.array(a), 1)),
            (TypeError, "gain must be of numbers", lambda: kernels.scale(a, "1")),
            (ValueError, "the value 256", lambda: kernels.scale([[1, 256]], 1)),
            (ValueError, "the value 0.5", lambda: kernels.scale([[0.5]], 1)),
            (ValueError, "the value 1e+39", lambda: kernels.scale(a, 1e39)),
            (ValueError, "the value 16777217", lambda: kernels.scale(a, 16777217)),
            (ValueError, "a must have the shape (m n)", lambda: kernels.scale(a[0], 1)),
            (ValueError, "gain must be one number", lambda: kernels.scale(a, [1])),
            (ValueError, "which is (3, 2)", lambda: kernels.scale(a, 1, m=3)),
            (ValueError, "which is (3, 1, 1)", lambda: kernels.planes([[[1]]])),
            (TypeError, "must be float32, not uint8", lambda: kernels.scale(a, 1, out=a)),
            (TypeError, "must be a numpy array", lambda: kernels.scale(a, 1, out=[])),
            (ValueError, "read-only", lambda: kernels.scale(a, 1, out=fixed)),
            (ValueError, "is broadcast", lambda: kernels.scale(a, 1, out=repeated)),
            (ValueError, "out for b must have", lambda: kernels.scale(a, 1, out=repeated[:1])),
            (TypeError, "for each of: b, c", lambda: kernels.halves([1], 1, out=room)),
            (ValueError, "share", lambda: kernels.halves([1], 1, out=(room, room.reshape(2, 3)))),
            (TypeError, "give h=..., w=...", kernels.fill),
            (TypeError, "h must be an integer", lambda: kernels.fill(h=1.5, w=1)),
            (ValueError, "h must be from 0", lambda: kernels.fill(h=-1, w=1)),
            (ValueError, "threads must be", lambda: kernels.fill(h=1, w=1, threads=1 << 32)),
            (ValueError, "(<= low_pass 9)", lambda: kernels.range_([1], 0, 0, 10)),
        ]
        for kind, text, mistake in mistakes:
            with self.subTest(text):
                with self.assertRaises(kind) as caught:
                    mistake()
                self.assertIn(text, str(caught.exception))

    def test_releases_the_gil(self) -> None:
        self.assertFalse(kernels._library().fill._flags_ & ctypes._FUNCFLAG_PYTHONAPI)  # type: ignore[attr-defined]

    def test_docstrings(self) -> None:
        self.assertIn('""" \'\'\' \\N{x} \\ ${x:text} ⊕ "\n', kernels.__doc__)
        self.assertTrue(kernels.scale.__doc__.startswith("Scales a picture.\n"))
        self.assertIn('a: uint8, of shape (m n); the "picture" \\\n', kernels.scale.__doc__)

    def test_no_kernel_can_hide_a_name_that_the_module_uses(self) -> None:
        def names(table: symtable.SymbolTable) -> set[str]:
            own = {s.get_name() for s in table.get_symbols() if s.is_global() or s.is_imported()}
            return own.union(*[names(child) for child in table.get_children()])

        module = symtable.symtable(Path("kernels.py").read_text("utf-8"), "kernels.py", "exec")
        packs = Path(__file__).parents[2] / "packs/targets"
        lists = "".join(
            (packs / name).read_text("utf-8").partition("(skeleton")[0]
            for name in ("python.pack", "python-support.pack", "python-notations.pack")
        )
        used = {name for name in names(module) if name[0] != "_"} - set(kernels.__all__)
        self.assertEqual({name for name in used if f'"{name}"' not in lists}, set())


class Tables(unittest.TestCase):
    sales: dict[str, Any] = {
        "key": [3, 1, 2],
        "price": ["0.29", Decimal("-12.5"), 7],
        "day": ["1995-03-15", datetime.date(1969, 12, 31), datetime.datetime(2000, 2, 29)],
        "town": ["Köln", "", b"Paris"],
    }

    def assert_chosen(self, table: Any) -> None:
        chosen, total = kernels.choose(table, "2000-02-29")
        self.assertEqual(
            {name: column.tolist() for name, column in chosen.items()},
            {
                "key": [3, 1],
                "price": [Decimal("0.29"), Decimal("-12.50")],
                "day": [datetime.date(1995, 3, 15), datetime.date(1969, 12, 31)],
                "town": ["Köln", ""],
            },
        )
        self.assertEqual(str(total), "-5.21")

    def test_a_dict_of_lists(self) -> None:
        self.assert_chosen(self.sales)

    def test_a_structured_array(self) -> None:
        rows = [("Köln", 0.29, 3, "1995-03-15"), ("", -12.5, 1, "1969-12-31"), ("x", 7, 2, "2001")]
        fields = [("town", "U9"), ("price", "f8"), ("key", "i8"), ("day", "M8[ns]")]
        self.assert_chosen(np.array(rows, fields))

    def test_no_rows(self) -> None:
        chosen, total = kernels.choose({name: [] for name in self.sales}, "2000-01-01")
        self.assertEqual(([len(column) for column in chosen.values()], total), ([0] * 4, 0))

    def test_stored_values(self) -> None:
        chosen, total = kernels.choose(self.sales, "2000-02-29", stored_outputs=True)
        self.assertEqual((chosen["price"].tolist(), total), ([29, -1250], -521))
        self.assertEqual(kernels.choose(chosen, 0, stored_inputs=True)[0]["key"].tolist(), [1])

    def test_bad_columns(self) -> None:
        for name, values, message in (
            ("key", np.array([1, 2, 2**31]), "sales.key has the value 2147483648"),
            ("key", [1, 2], "must have the shape"),
            ("price", [0.125, 0, 0], "0.125, which is not a decimal"),
            ("price", [0, 0, 1000], "1000, which is not a decimal"),
            ("price", [0, 0, np.nan], "nan, which is not a decimal"),
            ("price", ["1", "1e999999999", None], "1e999999999, which is not a decimal"),
            ("day", ["1995-03-15T01"] * 3, "not a date"),
            ("day", ["1995-02-30"] * 3, "sales.day has a value that is not a date"),
            ("day", ["1995"] * 3, "not a date"),
            ("day", np.array(["NaT"] * 3, "M8[D]"), "not a date"),
            ("town", ["a", "größe", "b"], "größe, which is not text of up to 6 bytes"),
            ("town", ["a", None, "b"], "None, which is not text"),
        ):
            with self.subTest(values), self.assertRaisesRegex(ValueError, message):
                kernels.choose(self.sales | {name: values}, "2000-01-01")
        with self.assertRaisesRegex(TypeError, "with a column 'price'"):
            kernels.choose({"key": [1]}, "2000-01-01")

    def test_more_rows_than_any_input(self) -> None:
        mask = np.arange(12).reshape(2, 6) % 4 > 0
        np.testing.assert_array_equal(kernels.places(mask), np.argwhere(mask))

    def test_handle(self) -> None:
        handle = kernels.Handle()
        with self.assertRaisesRegex(ValueError, "conditions: each place must be inside x"):
            kernels.gather([2, 3], [5, 6, 7], handle=handle)
        np.testing.assert_array_equal(kernels.gather([2, 0], [5, 6, 7], handle=handle), [7, 5])
        np.testing.assert_array_equal(kernels.gather([9, 9], [1, 2, 3], handle=handle), [3, 1])
        np.testing.assert_array_equal(kernels.gather([1, 1], [1, 2, 3]), [2, 2])
        with self.assertRaisesRegex(ValueError, "the handle is for another"):
            kernels.gather([2, 0], [1, 2, 3, 4], handle=handle)
        with self.assertRaisesRegex(TypeError, "handle must be"):
            kernels.gather([2, 0], [1, 2, 3], handle=1)

    def test_rows_of_a_table_that_is_not_read(self) -> None:
        self.assertEqual(kernels.rows({"other": [5, 6, 7]}), 3)

    def test_graph_as_scipy_has_it(self) -> None:
        rows = types.SimpleNamespace(
            shape=(3, 3), indptr=[0, 2, 2, 3], indices=[2, 1, 1], data=[0.5, 4.0, 8.0]
        )
        matrix = types.SimpleNamespace(tocsr=lambda: rows)
        np.testing.assert_array_equal(kernels.leaving(matrix), [5, 0, 8])
        rows.shape = (3, 4)
        with self.assertRaisesRegex(ValueError, "g.starts must have the shape"):
            kernels.leaving(matrix)


unittest.main()
