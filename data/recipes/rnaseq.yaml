# RNA-seq counts with genes in rows, treated as DESeq2's plotPCA treats them, with a plain log.
#   snakemake --cores 1 --configfile data/recipes/rnaseq.yaml --config input=counts.txt
variables_in: rows
# Without size factors, the first axis can be sequencing depth.
transform: [median_ratio, log2p1]
top_variables: 500
# Scaling would give a quiet gene the weight of one that responds.
scale: false
# sample_sheet: samples.csv   # the samples' groups, by the names in the table's header
