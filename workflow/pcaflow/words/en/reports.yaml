variance_report: Variance report
h_shows: What the axes show
h_eigenvalues: Eigenvalues
h_kept: Variance kept
h_left_out: What was used and left out
h_conventions: Conventions
t_component: component
t_eigenvalue: eigenvalue
t_percent: percent
t_cumulative: cumulative percent
results_in: "Results: {path}"
open_report: "Start with {path}"
h_trust: "Can I trust it?"
