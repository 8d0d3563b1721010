# Snakemake reads this folder by itself, unless pcaflow is a module of another workflow.
# A new process for each job would cost ten times the work of a small analysis.
force-use-threads: true
# The default scheduler starts a solver for each step, and a chain of steps leaves it no choice.
scheduler: greedy
# After a crash, redo the jobs that were cut short.
rerun-incomplete: true
# Our files appear whole or not at all. So what a failed job leaves is the last good result.
keep-incomplete: true
