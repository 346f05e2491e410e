tables:
  - name: supplier
    description: Who supplies parts
    domain_id: Supply
    primary_key: [s_suppkey]
    columns:
      - {name: s_suppkey, type: bigint}
      - {name: s_name, type: varchar}
      - {name: s_address, type: varchar}
      - {name: s_nationkey, type: bigint}
      - {name: s_phone, type: varchar}
      - {name: s_acctbal, type: 'decimal(15, 2)', description: Account balance}
      - {name: s_comment, type: varchar}

relationships:
  - {name: supplier_nation, from: supplier.s_nationkey, to: nation.n_nationkey}
