"""The papers' tables, plots and reports."""
