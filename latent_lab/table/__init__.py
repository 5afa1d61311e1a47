"""The analysis of a visitor's own table, from the upload to the report. See docs/your-table.md."""
