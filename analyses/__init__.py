"""Run rules over modules; the database, batches and reports."""
