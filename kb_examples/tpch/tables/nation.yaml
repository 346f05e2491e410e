tables:
  - name: nation
    description: The countries of customers and of suppliers
    domain_id: Geography
    primary_key: [n_nationkey]
    columns:
      - {name: n_nationkey, type: bigint}
      - {name: n_name, type: varchar}
      - {name: n_regionkey, type: bigint}
      - {name: n_comment, type: varchar}

relationships:
  - {name: nation_region, from: nation.n_regionkey, to: region.r_regionkey}

dimensions:
  - {name: nation_name, table: nation, sql: n_name}

synonyms:
  - {name: country, canonical: nation_name}
