"""The package as the rules see it. Nothing here imports NumPy or polars until a job runs."""
