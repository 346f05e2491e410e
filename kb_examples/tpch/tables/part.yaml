tables:
  - name: part
    description: What is sold
    domain_id: Supply
    primary_key: [p_partkey]
    columns:
      - {name: p_partkey, type: bigint}
      - {name: p_name, type: varchar}
      - {name: p_mfgr, type: varchar, description: Manufacturer}
      - {name: p_brand, type: varchar}
      - {name: p_type, type: varchar}
      - {name: p_size, type: integer}
      - {name: p_container, type: varchar}
      - {name: p_retailprice, type: 'decimal(15, 2)'}
      - {name: p_comment, type: varchar}

dimensions:
  - {name: brand, table: part, sql: p_brand}
  - {name: is_promotion, table: part, sql: "p_type LIKE 'PROMO%'", topics: [Pricing]}
