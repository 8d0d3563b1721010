# Without this, Snakemake starts itself again for each of pcaflow's twenty jobs, a second each time.
# It is the host's choice: it reaches every rule, and `shadow:` rules do not work with it.
force-use-threads: true
scheduler: greedy
