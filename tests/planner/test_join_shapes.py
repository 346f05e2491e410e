"""However its joins are written, a query gives the rows of plain left joins."""

import sqlite3
from contextlib import closing

import pytest

from tests.planner.conftest import ROWS

# A refund with no order, an order with no customer, and a customer with no segment.
ORPHANS = """
INSERT INTO customers VALUES (4, NULL, 'w@two', NULL);
INSERT INTO fct_orders VALUES (6, 9, 5, 'paid', 0, '2024-05-01', NULL), (7, 4, 6, NULL, 0, '2024-05-02', NULL);
INSERT INTO refunds VALUES (4, 99, 20, '2024-05-01'), (5, 6, 300, '2024-05-03'), (6, 7, 4000, '2024-05-03'),
  (7, NULL, 50000, '2024-05-04');
"""
LEFT_JOINS = """
SELECT customers.segment, SUM(refunds.amount) FROM refunds
LEFT JOIN fct_orders AS orders ON refunds.order_id = orders.id
LEFT JOIN customers ON orders.customer_id = customers.id
WHERE {} GROUP BY 1
"""
INNER_JOINS = {
    "refunds.amount > 0": 0,
    "customers.segment = 'a'": 2,
    "'a' <> customers.segment": 2,
    "customers.segment NOT LIKE 'a%'": 2,
    "customers.id BETWEEN 1 AND 4": 2,
    "CAST(orders.id AS TEXT) IN ('2', '6', '7')": 1,
    "orders.status IS NOT NULL": 1,
    "orders.status IS NULL": 0,
    "customers.segment IS NULL AND orders.amount > 0": 1,
    "customers.segment = 'a' OR refunds.amount > 10": 0,
    "COALESCE(customers.segment, 'a') = 'a'": 0,
    "customers.segment IS DISTINCT FROM 'a'": 0,
    "(customers.segment = 'a') IS NOT TRUE": 0,
    "refunds.amount IN (orders.amount, 20)": 0,
}


def by_left_joins(condition):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(ROWS + ORPHANS)
        return dict(connection.execute(LEFT_JOINS.format(condition)))


def test_a_join_is_inner_only_where_the_filter_drops_unmatched_rows(small_shop, warehouse):
    shop = small_shop(data=ORPHANS, warehouse=warehouse)
    for condition, inner_joins in INNER_JOINS.items():
        request = {"by": "customers.segment", "where": condition, "via": "buyer"}
        assert shop.kb.sql("refunded", **request).count("INNER JOIN") == inner_joins, condition
        assert dict(shop.rows("refunded", **request)) == by_left_joins(condition), condition


def test_a_comparison_with_all_of_no_rows_keeps_unmatched_rows(small_shop):
    test = "orders.amount > ALL (SELECT 1 WHERE 1 = 0)"
    shop = small_shop(f"dimensions: [{{name: is_top, table: orders, sql: {test}}}]")
    assert "LEFT JOIN" in shop.kb.sql("refunded", where="is_top", dialect="postgres")


@pytest.mark.parametrize("warehouse", ["duckdb", "postgres"], indirect=True)
def test_across_a_to_many_join_it_keeps_them_too(small_shop, warehouse):
    test = "orders.amount > ALL (SELECT 1 WHERE 1 = 0)"
    more = f"dimensions: [{{name: is_top, table: orders, sql: {test}}}]"
    shop = small_shop(more, warehouse=warehouse)
    # The third customer has no order.
    assert shop.value("customer_count", where="is_top", via="buyer") == 3


def test_duckdb_joins_a_chain_of_lookups_to_each_other_first(small_shop, warehouse):
    rule = "rules: [{name: real, text: x, tables: [orders], sql: is_test = 0, enforced: true}]"
    shop = small_shop(rule, data=ORPHANS, warehouse=warehouse)
    request = {"by": "customers.segment", "via": "buyer"}
    assert ")\n  ON refunds.order_id = orders.id" in shop.kb.sql(
        "refunded", dialect="duckdb", **request
    )
    assert dict(shop.rows("refunded", **request)) == {"a": 5, None: 54327}


def test_a_join_that_nulls_can_pass_stays_outside_a_chain(small_shop, warehouse):
    more = """
        tables: [{name: labels, primary_key: status, columns: [{name: status}, {name: label}]}]
        relationships:
          - name: label
            from: orders
            to: labels
            cardinality: many_to_one
            sql: COALESCE(orders.status, 'none') = labels.status
    """
    data = "CREATE TABLE labels (status text, label text); INSERT INTO labels VALUES ('none', 'unknown');"
    shop = small_shop(more, data=ORPHANS + data, warehouse=warehouse)
    assert dict(shop.rows("refunded", by="labels.label")) == {"unknown": 54020, None: 312}
