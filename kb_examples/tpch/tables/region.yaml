tables:
  - name: region
    description: The five parts of the world
    domain_id: Geography
    primary_key: [r_regionkey]
    columns:
      - {name: r_regionkey, type: bigint}
      - {name: r_name, type: varchar}
      - {name: r_comment, type: varchar}

dimensions:
  - {name: region_name, table: region, sql: r_name}
