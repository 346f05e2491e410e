"""How quickly SQL is written, and how quickly it runs. Both in CPU time."""

import resource
import shutil
import subprocess
import sysconfig
import time
from pathlib import Path
from statistics import median

import duckdb

from tests.benchmarks import models, peers, timing
from tests.benchmarks.models import USUAL
from tests.support.files import PROJECT, copy_kb

NET = "l_extendedprice * (1 - l_discount)"
IN_1994 = "BETWEEN DATE '1994-01-01' AND DATE '1994-12-31'"
IN_A_MONTH = "BETWEEN DATE '1995-09-01' AND DATE '1995-09-30'"
SMALL = "l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24"
# Each is what graphit is asked, and SQL as one would write it for speed.
TPCH = {
    "query 1": (
        "quantity list_value revenue charged average_quantity average_list_value average_discount line_count",
        {"by": ["return_flag", "line_status"], "where": "ship_date <= DATE '1998-09-02'"},
        f"""SELECT l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice), sum({NET}),
              sum({NET} * (1 + l_tax)), avg(l_quantity), avg(l_extendedprice), avg(l_discount), count(*)
            FROM lineitem WHERE l_shipdate <= DATE '1998-09-02' GROUP BY 1, 2 ORDER BY 1, 2""",
    ),
    "query 5": (
        "revenue",
        {
            "by": "country",
            "via": "supplier_nation",
            "where": f"c_nationkey = s_nationkey AND region_name = 'ASIA' AND order_date {IN_1994}",
        },
        f"""SELECT n_name, sum({NET}) FROM lineitem JOIN orders ON l_orderkey = o_orderkey
            JOIN customer ON o_custkey = c_custkey
            JOIN supplier ON l_suppkey = s_suppkey AND c_nationkey = s_nationkey
            JOIN nation ON s_nationkey = n_nationkey JOIN region ON n_regionkey = r_regionkey
            WHERE r_name = 'ASIA' AND o_orderdate {IN_1994} GROUP BY 1 ORDER BY 1""",
    ),
    "query 6": (
        "discounts_given",
        {"where": f"ship_date {IN_1994} AND {SMALL}"},
        f"SELECT sum(l_extendedprice * l_discount) FROM lineitem WHERE l_shipdate {IN_1994} AND {SMALL}",
    ),
    "query 14": (
        "promotion_share",
        {"where": f"ship_date {IN_A_MONTH}"},
        f"""SELECT 100 * sum({NET}) FILTER (WHERE p_type LIKE 'PROMO%') / sum({NET})
            FROM lineitem JOIN part ON l_partkey = p_partkey WHERE l_shipdate {IN_A_MONTH}""",
    ),
    "three grains": (
        "customer_count order_value revenue",
        {"by": "market_segment"},
        f"""SELECT * FROM (SELECT c_mktsegment, count(*) FROM customer GROUP BY 1)
            JOIN (SELECT c_mktsegment, sum(o_totalprice) FROM orders
                  JOIN customer ON o_custkey = c_custkey GROUP BY 1) USING (c_mktsegment)
            JOIN (SELECT c_mktsegment, sum({NET}) FROM lineitem JOIN orders ON l_orderkey = o_orderkey
                  JOIN customer ON o_custkey = c_custkey GROUP BY 1) USING (c_mktsegment)
            ORDER BY 1""",
    ),
}


def sql(work):
    """One measure, by a dimension of the table that it joins."""
    parent, table = models.tables(USUAL)[:2]
    metric = table.measures[0].name
    dimension = parent.dimensions[0][0]
    kb = timing.settled(models.for_graphit(work / "usual-derived", USUAL))
    jobs = [
        timing.graphit(kb, "sql", metric, "--by", dimension),
        peers.sidemantic_query(work, USUAL, f"{table.name}.{metric}", f"{parent.name}.{dimension}"),
        peers.metricflow_query(work, USUAL, metric, f"{parent.name}__{dimension}"),
    ]
    ours, sidemantic, metricflow = _medians(3, _process_seconds, jobs)
    timing.report("`sql`, usual / `mf query --explain`", ours, metricflow, 0.2, "CPU s")
    timing.report("`sql`, usual / `sidemantic query --dry-run`", ours, sidemantic, 1, "CPU s")


def tpch(work):
    folder = work / "tpch"
    shutil.rmtree(folder, ignore_errors=True)
    generator = Path(sysconfig.get_path("scripts"), "tpchgen-cli")
    subprocess.run([generator, "parquet", "-s", "0.2", "-o", folder], check=True)
    engine = duckdb.connect(config={"threads": 1})
    engine.execute("SET enable_progress_bar = false")
    for path in folder.glob("*.parquet"):
        engine.read_parquet(str(path)).create(path.stem)
    kb = copy_kb(PROJECT / "kb_examples/tpch", folder / "kb")

    def seconds(statement):
        began = time.process_time()
        engine.execute(statement).fetchall()
        return time.process_time() - began

    def numbers(statement):
        return [f"{row[-1]:.6f}" for row in engine.execute(statement).fetchall()]

    for name, (metrics, request, written) in TPCH.items():
        generated = kb.sql(metrics.split(), dialect="duckdb", **request)
        assert numbers(generated) == numbers(written), name
        ours, theirs = _medians(21, seconds, [generated, written])
        timing.report(f"TPC-H {name} / SQL written for it", ours, theirs, 1.2, "CPU s")


def _medians(runs, measure, things):
    rounds = [[measure(each) for each in things] for _ in range(runs + 1)]
    return [median(column) for column in zip(*rounds[1:], strict=True)]


def _process_seconds(job):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    job.seconds()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
