# The wholesale supplier of the TPC-H benchmark. TPC-H is a trademark of the Transaction
# Processing Performance Council; this describes its schema, and is no benchmark result.

domains:
  - {name: Sales, description: Customers and what they order, color: green}
  - {name: Supply, description: Parts and who supplies them, color: blue}
  - {name: Geography, description: Where customers and suppliers are, color: cyan}

topics:
  - {name: Pricing, description: 'Prices, discounts and tax'}
  - {name: Volume, description: How much is ordered and held}
  - {name: Shipping, description: When and how goods leave}

memories:
  - name: order_period
    text: Orders run from January 1992 to August 1998.
