tables:
  - name: campaigns
    description: One row for each paid campaign
    source: analytics.marketing.dim_campaigns
    domain_id: Marketing
    owner: growth-analytics
    primary_key: [id]
    columns:
      - {name: id, type: bigint}
      - {name: title, type: varchar}
      - {name: network, type: varchar}
      - {name: objective, type: varchar}
      - {name: started_on, type: date}
      - {name: budget, type: 'decimal(18, 2)'}

metrics:
  - name: campaign_budget
    description: What was planned to be spent
    sql: SUM(campaigns.budget)
    topics: [Acquisition]

dimensions:
  - name: campaign
    table: campaigns
    sql: title
    topics: [Acquisition]

  - name: network
    table: campaigns
    topics: [Acquisition]

  - name: objective
    table: campaigns
    topics: [Acquisition]

  - name: launch_quarter
    table: campaigns
    sql: DATE_TRUNC('quarter', started_on)
    topics: [Calendar]

rules:
  - name: first_touch_attribution
    text: A customer's revenue is credited to the first campaign, in customers.campaign_id.
    tables: [campaigns]
    secondary_tables: [ad_spend]
    topics: [Acquisition]
