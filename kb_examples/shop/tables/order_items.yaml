tables:
  - name: order_items
    description: One row for each product in an order
    source: analytics.core.fct_order_items
    domain_id: Sales
    owner: sales-analytics
    primary_key: [order_id, line_number]
    columns:
      - {name: order_id, type: bigint}
      - {name: line_number, type: integer}
      - {name: product_id, type: bigint}
      - {name: quantity, type: integer}
      - {name: unit_price, type: 'decimal(18, 2)', description: After discounts}
      - {name: is_gift, type: boolean}

relationships:
  - name: item_order
    from: order_items.order_id
    to: orders.id

  - name: item_product
    from: order_items.product_id
    to: products.id

metrics:
  - name: units_sold
    description: Pieces in paid orders
    sql: SUM(order_items.quantity) WHERE orders.status = 'paid'
    topics: [Assortment]

  - name: cost_of_goods
    description: What the pieces sold cost us, at today's purchase prices
    sql: SUM(order_items.quantity * products.unit_cost) WHERE orders.status = 'paid'
    topics: [Profitability]
    owner: finance-analytics

  - name: gross_margin
    description: The share of gross revenue that is left after the cost of goods
    table: order_items
    sql: 1 - cost_of_goods / NULLIF(gross_revenue, 0)
    topics: [Profitability]
    owner: finance-analytics
    verified: true

  - name: units_per_order
    description: Pieces in an average paid order
    sql: units_sold / NULLIF(order_count, 0)
    topics: [Assortment]

dimensions:
  - name: is_gift
    table: order_items

  - name: is_multipack
    table: order_items
    sql: quantity > 1
    topics: [Assortment]

  - name: line_total
    table: order_items
    sql: quantity * unit_price
    topics: [Revenue]

synonyms:
  - name: COGS
    canonical: cost_of_goods
    extra_domain_ids: [Finance]
