"""The package as Snakemake sees it. Nothing here imports NumPy or polars until a job runs."""
