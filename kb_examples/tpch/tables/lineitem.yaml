tables:
  - name: lineitem
    description: One row for each line of an order
    domain_id: Sales
    primary_key: [l_orderkey, l_linenumber]
    columns:
      - {name: l_orderkey, type: bigint}
      - {name: l_partkey, type: bigint}
      - {name: l_suppkey, type: bigint}
      - {name: l_linenumber, type: integer}
      - {name: l_quantity, type: 'decimal(15, 2)'}
      - {name: l_extendedprice, type: 'decimal(15, 2)', description: Quantity times the list price}
      - {name: l_discount, type: 'decimal(15, 2)', description: A share from 0 to 1}
      - {name: l_tax, type: 'decimal(15, 2)', description: A share from 0 to 1}
      - {name: l_returnflag, type: varchar, description: R if it came back}
      - {name: l_linestatus, type: varchar, description: O while it is open}
      - {name: l_shipdate, type: date}
      - {name: l_commitdate, type: date}
      - {name: l_receiptdate, type: date}
      - {name: l_shipinstruct, type: varchar}
      - {name: l_shipmode, type: varchar}
      - {name: l_comment, type: varchar}

relationships:
  - {name: line_order, from: lineitem.l_orderkey, to: orders.o_orderkey}
  - {name: line_part, from: lineitem.l_partkey, to: part.p_partkey}
  - {name: line_supplier, from: lineitem.l_suppkey, to: supplier.s_suppkey}
  - name: line_offer
    from: [lineitem.l_partkey, lineitem.l_suppkey]
    to: [partsupp.ps_partkey, partsupp.ps_suppkey]

metrics:
  - {name: line_count, table: lineitem, sql: COUNT(*), topics: [Volume]}
  - {name: quantity, sql: SUM(lineitem.l_quantity), topics: [Volume]}
  - {name: average_quantity, sql: AVG(lineitem.l_quantity), topics: [Volume]}
  - {name: list_value, sql: SUM(lineitem.l_extendedprice), topics: [Pricing]}
  - {name: average_list_value, sql: AVG(lineitem.l_extendedprice), topics: [Pricing]}
  - {name: average_discount, sql: AVG(lineitem.l_discount), topics: [Pricing]}

  - name: revenue
    description: After discounts, before tax
    sql: SUM(lineitem.net_price)
    topics: [Pricing]
    verified: true

  - name: charged
    description: After discounts, with tax
    sql: SUM(lineitem.net_price * (1 + lineitem.l_tax))
    topics: [Pricing]

  - name: discounts_given
    description: What revenue would gain without discounts
    sql: SUM(lineitem.l_extendedprice * lineitem.l_discount)
    topics: [Pricing]

  - name: promotion_revenue
    description: Revenue from parts on promotion
    sql: SUM(lineitem.net_price) WHERE part.is_promotion
    topics: [Pricing]

  - name: promotion_share
    description: The percentage of revenue that comes from parts on promotion
    sql: 100.0 * promotion_revenue / NULLIF(revenue, 0)
    topics: [Pricing]

  - name: lines_per_order
    sql: line_count / NULLIF(order_count, 0)
    topics: [Volume]

dimensions:
  - {name: net_price, table: lineitem, sql: l_extendedprice * (1 - l_discount), topics: [Pricing]}
  - {name: return_flag, table: lineitem, sql: l_returnflag, topics: [Shipping]}
  - {name: line_status, table: lineitem, sql: l_linestatus, topics: [Shipping]}
  - {name: ship_date, table: lineitem, sql: l_shipdate, topics: [Shipping]}
  - {name: ship_mode, table: lineitem, sql: l_shipmode, topics: [Shipping]}

synonyms:
  - {name: sales, canonical: revenue}
