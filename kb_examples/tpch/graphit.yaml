version: 1
name: tpch
dialect: duckdb
