"""What pcaflow concludes about a table by itself: one module for each judgement.

Each module gives its evidence, and is named as in the setting `as_is`, which switches it off. On
strong evidence it acts, and the ledger says so. In doubt it stops, and gives the setting to add.
"""
