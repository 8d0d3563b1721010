# snakemake --profile profiles/slurm --config input='shards/*.csv'
# Needs the extra: pip install ".[slurm]". Threads, memory and run time come from the rules.
executor: slurm
jobs: 100
local-cores: 2
# A retry gets more memory and time.
retries: 2
rerun-incomplete: true
scheduler: greedy
latency-wait: 30
# The steps that follow the fit do not depend on each other, so they are packed four to a job.
group-components:
  project: 4
# default-resources:
#   slurm_account: my_account
#   slurm_partition: my_partition
