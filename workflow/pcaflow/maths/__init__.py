"""The mathematics: arrays in, arrays out. Nothing here knows of files, settings or Snakemake."""
