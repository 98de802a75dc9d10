"""TPC-H's Q1, Q3 and Q6 against DuckDB, on the tables that tpchgen-cli makes."""

import re
import sys
import tempfile
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
from duckdb import DuckDBPyConnection as Connection

from ..common import Array, Failure
from ..native import output_of
from .race import DATA, SPECS, Kernel, Race, Workload, cached

TABLES = {"l": "lineitem", "o": "orders", "c": "customer"}

Q1 = """
select l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice),
       sum(l_extendedprice * (1 - l_discount)),
       sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)),
       avg(l_quantity), avg(l_extendedprice), avg(l_discount), count(*)
from lineitem
where l_shipdate <= date '1998-09-02'
group by l_returnflag, l_linestatus
order by l_returnflag, l_linestatus"""

Q3 = """
select l_orderkey, sum(l_extendedprice * (1 - l_discount)) as revenue, o_orderdate, o_shippriority
from customer, orders, lineitem
where c_mktsegment = 'BUILDING' and c_custkey = o_custkey and l_orderkey = o_orderkey
  and o_orderdate < date '1995-03-15' and l_shipdate > date '1995-03-15'
group by l_orderkey, o_orderdate, o_shippriority
order by revenue desc, o_orderdate
limit 10"""

Q6 = """
select sum(l_extendedprice * l_discount)
from lineitem
where l_shipdate >= date '1994-01-01' and l_shipdate < date '1995-01-01'
  and l_discount between 0.05 and 0.07 and l_quantity < 24"""


def parquet(table: str, scale: float) -> Path:
    path = DATA / f"{table}-{scale:g}.parquet"
    if not path.exists():
        DATA.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=DATA) as folder:
            program = Path(sys.executable).with_name("tpchgen-cli")
            output_of([program, "parquet", "-s", f"{scale:g}", "-T", table, "-o", folder])
            Path(folder, f"{table}.parquet").replace(path)
    return path


def declared_columns(kernel: Kernel) -> dict[str, str]:
    """The SQL type of each column that the kernel reads, from its docstring."""
    inputs = kernel.call.__doc__.partition("Returns:")[0]
    return {
        name: re.sub(r"text of up to (\d+) bytes", r"char(\1)", kind)
        for name, kind in re.findall(r"(\w+): (.*), of shape", inputs)
    }


def load(columns: Mapping[str, str], scale: float, threads: int) -> Connection:
    """DuckDB's own tables, in memory."""
    database = duckdb.connect()
    for letter, table in TABLES.items():
        own = [f"{name}::{kind} as {name}" for name, kind in columns.items() if name[0] == letter]
        if own:
            database.execute(
                f"create table {table} as select {', '.join(own)} from read_parquet(?)",
                [str(parquet(table, scale))],
            )
    database.execute(f"analyze; set threads = {threads}")
    return database


def stored(database: Connection, name: str, kind: str) -> Array:
    """A column as the generated code takes it."""
    numbers = [int(number) for number in re.findall(r"\d+", kind)]
    value = name
    if kind.startswith("decimal"):
        value = f"({name}::decimal(38, {numbers[1]}) * {10 ** numbers[1]})::bigint"
    elif kind == "date":
        value = f"{name} - date '1970-01-01'"
    found = database.execute(f"select {value} as x from {TABLES[name[0]]}")
    values: Array = found.fetchnumpy()["x"]
    if kind.startswith("char"):
        return values.astype(f"S{numbers[0]}").view(np.uint8).reshape(-1, numbers[0])
    return values


def agree(ours: object, theirs: object) -> bool:
    """Exactly, except that DuckDB's averages are floats, and ours are rounded to their places."""
    if isinstance(theirs, float) and isinstance(ours, Decimal):
        return abs(float(ours) - theirs) <= 0.501 * 10.0 ** int(ours.as_tuple().exponent)
    return ours == theirs


def check(ours: Mapping[str, Any], theirs: Sequence[Sequence[object]]) -> None:
    rows = list(zip(*(np.atleast_1d(column).tolist() for column in ours.values()), strict=True))
    if len(rows) != len(theirs) or not rows:
        raise Failure(f"there are {len(rows)} rows, and DuckDB has {len(theirs)}")
    for row, wanted in zip(rows, theirs, strict=True):
        if len(row) != len(wanted) or not all(map(agree, row, wanted)):
            raise Failure(f"the row {row} is {wanted} in DuckDB")


def execute(database: Connection, steps: int) -> Sequence[Sequence[object]]:
    rows: Sequence[Sequence[object]] = database.execute("execute query").fetchall()
    return rows


def query(text: str, kernel: Kernel, threads: int, share: float) -> Race:
    columns = declared_columns(kernel)
    # Narrower decimals than TPC-H's own may help DuckDB or hinder it.
    standard = {name: re.sub("decimal.*", "decimal(15, 2)", kind) for name, kind in columns.items()}
    databases = {"same types": load(columns, share, threads)}
    if standard != columns:
        databases["decimal(15, 2)"] = load(standard, share, threads)
    for database in databases.values():
        database.execute(f"prepare query as {text}")

    tables: dict[str, dict[str, Array]] = {}
    for name, kind in columns.items():
        table, make = TABLES[name[0]], partial(stored, databases["same types"], name, kind)
        values = cached(re.sub(r"[^\w.]+", "-", f"{name} {kind} {share:g}"), make)
        tables.setdefault(table, {})[name] = values.astype(kernel.dtype_of(f"{table}_{name}"))
    return Race(
        f"{len(tables['lineitem']['l_shipdate']):,} rows",
        lambda _: kernel.call(**tables, stored_inputs=True, threads=threads),
        {name: partial(execute, database) for name, database in databases.items()},
        check,
    )


WORKLOADS = tuple(
    Workload(name, "DuckDB", SPECS / "query" / f"tpch-{name}.ins", partial(query, text))
    for name, text in (("q1", Q1), ("q3", Q3), ("q6", Q6))
)
