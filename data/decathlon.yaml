# The analysis that docs/decathlon.md works through.
#   snakemake --cores 1 --configfile data/decathlon.yaml
input: data/decathlon.csv
output: results/decathlon
# These follow from the ten events, so they should describe the axes and not shape them.
supplementary_columns: [Rank, Points]
scores_from: standardized
components: kaiser
rotation: varimax
bootstrap: 500
