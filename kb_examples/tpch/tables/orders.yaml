tables:
  - name: orders
    description: One row for each order
    domain_id: Sales
    primary_key: [o_orderkey]
    columns:
      - {name: o_orderkey, type: bigint}
      - {name: o_custkey, type: bigint}
      - {name: o_orderstatus, type: varchar}
      - {name: o_totalprice, type: 'decimal(15, 2)', description: With discounts and tax}
      - {name: o_orderdate, type: date}
      - {name: o_orderpriority, type: varchar}
      - {name: o_clerk, type: varchar}
      - {name: o_shippriority, type: integer}
      - {name: o_comment, type: varchar}

relationships:
  - {name: order_customer, from: orders.o_custkey, to: customer.c_custkey}

metrics:
  - {name: order_count, table: orders, sql: COUNT(*), topics: [Volume]}
  - {name: order_value, sql: SUM(orders.o_totalprice), topics: [Pricing]}

dimensions:
  - {name: order_date, table: orders, sql: o_orderdate}
  - {name: priority, table: orders, sql: o_orderpriority, topics: [Shipping]}
