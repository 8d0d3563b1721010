"""Decide what each row and column of the input is for, and keep the ledger of it."""
