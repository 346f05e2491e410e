version: 1
name: shop
dialect: duckdb
