tables:
  - name: products
    description: One row for each article, in each size and colour
    source: analytics.core.dim_products
    domain_id: Operations
    owner: ops-analytics
    primary_key: [id]
    columns:
      - {name: id, type: bigint}
      - {name: title, type: varchar}
      - {name: category, type: varchar}
      - {name: brand, type: varchar}
      - {name: list_price, type: 'decimal(18, 2)'}
      - {name: unit_cost, type: 'decimal(18, 2)', description: Today's purchase price}
      - {name: is_discontinued, type: boolean}

metrics:
  - name: products_on_sale
    description: Articles that can be ordered
    sql: COUNT(products.id) WHERE NOT products.is_discontinued
    topics: [Assortment]

dimensions:
  - name: product
    table: products
    sql: title
    topics: [Assortment]

  - name: category
    table: products
    topics: [Assortment]
    secondary_tables: [order_items]

  - name: brand
    table: products
    topics: [Assortment]

  - name: is_own_brand
    table: products
    sql: brand = 'House'
    topics: [Assortment, Profitability]

  - name: price_band
    table: products
    sql: CASE WHEN list_price < 20 THEN 'entry' WHEN list_price < 80 THEN 'core' ELSE 'premium' END
    topics: [Assortment]

synonyms:
  - name: SKU
    canonical: products.id
