"""Savings reports, computed from the ledger."""
