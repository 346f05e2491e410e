# What belongs to no one table. Each table has a file of its own under tables/, with its
# joins, metrics, dimensions, rules and synonyms.

domains:
  - name: Sales
    description: Orders, and what is in them
    owner: sales-analytics
    color: green

  - name: Customers
    description: Who buys, and how we look after them
    owner: crm-analytics
    color: cyan

  - name: Marketing
    description: Bringing people to the shop
    owner: growth-analytics
    color: magenta

  - name: Finance
    description: Money that has really moved
    owner: finance-analytics
    color: yellow

  - name: Operations
    description: The range, the stock and the parcels
    owner: ops-analytics
    color: blue

topics:
  - {name: Revenue, description: What we sell and keep}
  - {name: Profitability, description: What is left after costs}
  - {name: Acquisition, description: Winning new customers}
  - {name: Retention, description: Keeping the customers we have}
  - {name: Conversion, description: From a visit to an order}
  - {name: Service, description: Deliveries and support as customers see them}
  - {name: Assortment, description: What we offer and hold in stock}
  - {name: Geography, description: Where customers and parcels are}
  - {name: Calendar, description: When things happened}

rules:
  - name: report_in_euros
    text: Report money in euros, without VAT. Amounts are converted at the order day's rate.

memories:
  - name: fiscal_year
    text: The fiscal year starts on 1 February, and is named after the year in which it starts.

  - name: checkout_migration
    text: Sessions before 12 March 2024 lack a device, because the old checkout did not record it.

  - name: black_week
    text: About a fifth of a year's orders fall in the last week of November. Compare year on year.
