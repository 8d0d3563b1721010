"""`tables.xlsx`: the results as tables for a spreadsheet or a manuscript."""
