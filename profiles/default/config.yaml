# Snakemake reads this folder by itself.
# After a crash, redo the jobs that were cut short.
rerun-incomplete: true
# The default scheduler starts a solver for each step, and a chain of steps leaves it no choice.
scheduler: greedy
