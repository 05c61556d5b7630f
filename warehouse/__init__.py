"""The DuckDB warehouse: its schema, every query on it, and publishing."""
