tables:
  - name: customer
    description: Who orders
    domain_id: Sales
    primary_key: [c_custkey]
    columns:
      - {name: c_custkey, type: bigint}
      - {name: c_name, type: varchar}
      - {name: c_address, type: varchar}
      - {name: c_nationkey, type: bigint}
      - {name: c_phone, type: varchar}
      - {name: c_acctbal, type: 'decimal(15, 2)', description: Account balance}
      - {name: c_mktsegment, type: varchar}
      - {name: c_comment, type: varchar}

relationships:
  - {name: customer_nation, from: customer.c_nationkey, to: nation.n_nationkey}

metrics:
  - {name: customer_count, table: customer, sql: COUNT(*), topics: [Volume]}

dimensions:
  - {name: market_segment, table: customer, sql: c_mktsegment}
