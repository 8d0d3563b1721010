# A key that ends in _one or _zero is the form for that count. `Backticks` mark a setting or a file.
decimal: "."
thousands: ","
percent: "{value}%"
colon: ": "
and: "{first} and {last}"
more: "{count} more"
axis: "PC{number}"
axis_title: "{axis} ({percent})"
axis_empty: "{axis} (empty: no variance)"
missing: missing
other: other
rows: "{count} rows"
rows_one: 1 row
variables: "{count} variables"
variables_one: 1 variable
line: "line {number}"
row: "row {number}"
column: "column {number}"

# Findings
used: "The analysis uses {rows} and {variables}."
keeping: "Keeping {k} component(s): {percent}"
kept: "{count} of {axes} axes are kept, with {percent} of the variance."
kept_one: "1 of {axes} axes is kept, with {percent} of the variance."
kept_all: "All {count} axes are kept."
kept_all_one: The only axis is kept.
none_passed: "No axis passed the rule {rule}, so the first is kept."
plane_keeps: "The first two axes keep {percent} of the variance ({first} and {second})."
line_keeps: One axis holds all the variance, so the second is empty.
no_structure: "No clear structure: with {rows}, the correlations between the variables cannot be told from chance, so the axes sum up no group of them."
axis_opposes: "{axis} ({percent}) opposes {high} to {low}."
axis_rises: "{axis} ({percent}) rises with {high}."
axis_falls: "{axis} ({percent}) falls with {low}."
axis_diffuse: "{axis} ({percent}) follows no variable closely: every correlation is under 0.5."
together: "{first} and {second} go together most closely (r = {r})."
opposed: "{first} and {second} are the most opposed (r = {r})."
among_first: "Those pairs are sought among the first {count} variables."
tied: "{first} and {second} have the same eigenvalue. Tied axes have no unique direction: read only the plane that they span."
close: "With this many rows, these neighbouring axes are too close in variance to be told apart for sure: {pairs}. Another sample could turn them, so read each pair together."
pair: "{first}/{second}"
distinct: "The first two axes stand apart from their neighbours in variance, so their directions are well defined."
below_rounding: "Without scaling, the variance of {names} is lost in the rounding of the largest one. Set `scale: true` to include it."
dominant: "Without scaling, {name} alone holds {percent} of the variance, so the first axis mostly repeats it."
separates: "{name} separates along {axis} (η² = {strength}, adjusted p {p}): {low} lies lowest and {high} highest."
differs: "{name} differs a little along {axis} (η² = {strength}, adjusted p {p}), and its groups overlap widely."
small_groups: "{name} goes with {axis} (η² = {strength}, adjusted p {p}), but through very small groups, which may be single unusual rows."
follows: "{name} is correlated with {axis} (r = {strength}, adjusted p {p})."
no_association: "No clear link with the axes was found for {names}."
untested: "Not set against the axes, for having no values or too many different ones: {names}."
p_is: "= {p}"
p_below: "< {p}"
outliers: "{count} rows are outliers: {rows}."
outliers_one: "1 row is an outlier: {rows}."
outlier_row: "{id} (above all on {names})"
outlier_extra: "{id} (supplementary, above all on {names})"
one_row: "One row, {id}, makes {percent} of {axis}, so that axis describes it more than the table. `supplementary_rows` sets it aside."
no_outlier: "No row is an outlier. {count} lie past a {level} limit, where about {expected} would by chance."
no_outlier_one: "No row is an outlier. 1 lies past a {level} limit, where about {expected} would by chance."
unjudged: There are too few rows to judge whether any is unusual.
no_q: "Q is undefined, because the {count} axes of the model hold all the variance."
no_q_one: Q is undefined, because one axis holds all the variance.
interval: "{axis} keeps {lower} to {upper}"
intervals: "In {count} resamples ({level} intervals), {intervals}."
unstable: "The resamples do not find {names} again reliably, so no interval is given there."
new_rows: "{count} new rows were projected. Past a {level} limit: {flagged}."
new_rows_one: "1 new row was projected. Past a {level} limit: {flagged}."
new_outliers: "Outliers among the new rows: {names}."
new_rows_with_gaps: "New rows with a gap have no scores: {names}."

# The ledger
nothing_left_out: No row or column was left out.
dropped_rows: "{count} rows with a gap were left out: {rows}."
dropped_rows_one: "1 row with a gap was left out: {rows}."
gap: "{id} ({place}: {names})"
filled_mean: "{count} missing cells were filled with their column's mean: {rows}."
filled_mean_one: "1 missing cell was filled with its column's mean: {rows}."
filled_impute: "{count} missing cells were imputed: {rows}."
filled_impute_one: "1 missing cell was imputed: {rows}."
all_in_rows: "`rows.parquet` lists them all."
left_empty: "Left out as empty: {names}."
left_constant: "Left out as constant: {names}."
left_excluded: "Left out by `exclude`: {names}."
left_covariate: "Not among `columns`, and kept beside the analysis: {names}."
left_annotation: "Left out as annotation, not samples: {names}."
left_not_top: "Left out by `top_variables`, for their small variance: {names}."
left_title: "Skipped above the table: {names}."
left_skip_rows: "Skipped by `skip_rows`: {names}."
left_units: "Skipped under the header, as text such as units: {names}."
left_comment: "Skipped as comments: {names}."
left_footnote: "Skipped below the table: {names}."
left_total: "Left out as a summary of the other rows: {names}."
left_sheets: "Read the sheet {sheet}, and not {names}."
skipped_line: "{place} ({text})"
as_labels: "Used as labels, not variables: {names}."
as_id: "Rows are named by {name}."
first_column: the first column
as_supplementary: "Shown without shaping the axes: {names}."
as_weights: "Rows are weighted by {name}."
no_header: "No header was found, so the columns are named V1, V2… If line 1 holds their names, set `header: true`."
not_in_sheet: "Not in the sample sheet, so without its labels: {names}."
unused_in_sheet: "In the sample sheet but not in the analysis: {names}."
notice_code: "{names} may be a code rather than a measurement, and shapes the axes. If so, list it under `labels`."
notice_numeric_header: "The numbers {names} were taken as column names. If they are data, set `header: false`."
notice_total_row: "The row {names} is named like a total, and shapes the axes. If it is one, delete it."
notice_total_column: "The variable {names} is named like a total. If it is one, list it under `supplementary_columns`."
notice_mixed: "{names} holds both numbers and words, and was taken as text. If the words mean missing, list them under `na_values`."
notice_spelling: "{column} has groups that differ only in spelling, and they count as different: {names}."
notice_counts: "This looks like a table of counts, where sequencing depth can take over the first axis. The RNA-seq recipe is `transform: [median_ratio, log2p1]`, `top_variables: 500`, `scale: false` (`data/recipes/rnaseq.yaml`)."
notice_counts_in_rows: "This looks like a table of counts with genes in rows. The RNA-seq recipe is `variables_in: rows`, `transform: [median_ratio, log2p1]`, `top_variables: 500`, `scale: false` (`data/recipes/rnaseq.yaml`)."
notice_spectra: "This looks like a table of spectra. The spectra recipe is `transform: snv`, `scale: false` and a range of `columns` without the noisy ends (`data/recipes/spectra.yaml`)."
role_id: names the rows
role_active: active variable
role_label: label
role_covariate: numeric, not chosen
role_supplementary: supplementary variable
role_weight: row weights
role_excluded: excluded
role_empty: left out, empty
role_constant: left out, constant

# Conventions
scale_True: "Each variable was centred and divided by its standard deviation (correlation PCA)."
scale_False: "Each variable was centred and not scaled (covariance PCA)."
scale_pareto: "Each variable was centred and divided by the square root of its standard deviation (Pareto scaling)."
ddof_0: "Variances use the divisor d = n."
ddof_1: "Variances use the divisor d = n − 1."
scores_normalized: "Scores are Z·V. `scores_from: standardized` gives Y·V, which is √d times larger, as in R, FactoMineR and scikit-learn."
scores_standardized: "Scores are Y·V (`scores_from: standardized`), as in R, FactoMineR and scikit-learn."
signs: Each axis is signed so that its largest coefficient is positive.
method_dropped: "{count} incomplete rows were removed."
method_dropped_one: One incomplete row was removed.
method_mean: "Missing cells ({count}) were replaced by their variable's mean."
method_impute: "Missing cells ({count}) were imputed by regularised iterative PCA of rank {axes}."
method_top: "The {count} variables of largest variance were kept."
method_weights: "Rows were weighted by {name}."
method_bootstrap: "Percentile intervals come from {count} bootstrap resamples (seed {seed})."
method_varimax: "The loadings were rotated by varimax with Kaiser normalisation."
method_parallel: "Axes were retained by parallel analysis at the {level} quantile (seed {seed})."
method_broken_stick: "Axes were retained by the broken-stick rule."
method_kaiser: "Axes were retained by Kaiser's rule."
method_extra: "Supplementary elements, projected without shaping the axes, were {names}."
transformed: "The values were first transformed by {names}."
savgol: "savgol (width {width}, order {order}, derivative {derivative})"

# The variance report and the closing lines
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

# Figures
f_individuals: Individuals
f_scale_normalized: "Scores Z·V (scores_from: standardized gives Y·V)."
f_scale_standardized: "Scores Y·V (scores_from: standardized)."
f_density: "Density of {rows}."
f_per_cell: rows per cell
f_named: "{count} of {total} are named."
f_sampled: "A sample of {count} of {total} rows that keeps the most extreme."
f_supplementary: supplementary
f_new_rows: new rows
f_data: Data X
f_prepared: Prepared data X
f_centered: Centred data
f_standardized_True: "Standardized data"
f_standardized_False: "Unscaled data"
f_standardized_pareto: "Pareto-scaled data"
f_normalized: "Normalized data"
f_whole: "{rows} × {variables}."
f_first_rows: "The first {count} of {total} rows"
f_first_variables: "the first {count} of {total} variables"
f_supplementary_rows: Rows in italics are supplementary.
f_within_column: within each column
f_low: low
f_high: high
f_position: wavelength or position
f_curves: "One curve per row."
f_correlation: Correlations between variables
f_correlation_part: "The first {count} of {total} variables."
f_r: correlation
f_circle: Correlation circle
f_circle_note: Each arrow ends at a variable's correlations with the axes.
f_circle_named: "The {count} of {total} variables that contribute most are named."
f_circle_dots: The others are drawn as dots.
f_scree: Variance by axis
f_scree_part: "The first {count} of {total} axes."
f_share: share of variance (%)
f_axis: axis
f_kept: kept
f_not_kept: not kept
f_kaiser: Kaiser (mean)
f_broken_stick: broken stick
f_parallel: parallel analysis
f_interval: "{level} interval"
f_contributions: Contributions of the variables
f_contributions_note: "The dashed line is an equal share, 100/{count}."
f_contribution: "contribution to {axis} (%)"
f_largest: "The {count} largest of {total}."
f_biplot: Biplot
f_biplot_note: Arrows are loadings, rescaled together to fit.
f_loadings: Loadings
f_loadings_note: V·√λ along the spectrum.
f_variables_and_axes: Correlations of the variables with the axes
f_associations: Labels and covariates against the axes
f_associations_note: "Cells show η² for a label and r for a number. * marks an adjusted p under 0.05."
f_explained: η² or r²
f_no_association: The table has no label or covariate to set against the axes.
f_groups: Groups
f_ellipse: "holds {level} of a group's\nindividuals, if normal"
f_centre: group centre
f_no_ellipse: "Too few rows for an ellipse: {names}."
f_no_group: "No label puts the rows in 2 to 12 groups."
f_outliers: Unusual rows
f_outliers_note: "Against a model of {count} axes."
f_outliers_note_one: Against a model of 1 axis.
f_at_edge: "Rows over {count} times the outlier limit are drawn at the edge."
f_t2: "T²: distance along the axes"
f_q: "Q: distance from the axes"
f_row: row
f_unfitted: new or supplementary
f_ordinary: ordinary
f_extreme: extreme
f_outlier: outlier
f_limit: "{level} limit"
f_outlier_limit: outlier limit
f_new_limit: "{level} limit, new rows"

# The page
p_title: "PCA of {name}"
p_private: This page contains your data. Share it as you would the table itself.
p_findings: Findings
p_shows: What the data show
p_trust: Can I trust it?
p_explore: Explore
p_interpret: Read the axes
p_method: Method
p_method_title: The method, step by step
p_record: Record
p_tile_rows: rows
p_tile_variables: variables
p_tile_variables_one: variable
p_tile_outliers_one: outlier
p_tile_plane: of the variance on two axes
p_tile_plane_one: "of the variance on one axis"
p_tile_outliers: outliers
p_horizontal: Horizontal axis
p_vertical: Vertical axis
p_depth: Third axis
p_colour: Colour by
p_none: nothing
p_labels: Labels
p_variables: Variables
p_search: Find an id
p_found: "Found: {count}"
p_not_found: No row on this page has that id.
p_not_in_sample: "No row of this page's sample has exactly that id."
p_3d: 3D view
p_no_3d: This browser cannot draw in 3D.
p_cos2: Least cos² on the plane
p_shown: "Variables shown: {count}"
p_download: Download CSV
p_download_sample: "Download CSV (the sample)"
p_download_part: "Download CSV (part: {rows} × {columns})"
p_needs_script: The interactive charts need JavaScript. The figures below show the same plane.
p_sampled: "This page draws {count} of {total} rows: a seeded sample that keeps the most extreme. `scores.parquet` has them all."
p_some_variables: "The circle holds the {count} best shown of {total} variables."
p_some_colours: "{count} of {total} variables can colour the points."
p_corner: "The first {rows} × {columns} of {all_rows} × {all_columns}."
p_step_data: The kept rows and the active columns.
p_step_prepared: "The kept rows and the active columns, after any transform, filling of gaps and choice of variables."
p_step_centered: Subtract each column's mean, which moves the cloud of rows to the origin.
p_step_standardized_True: "Divide each column by its deviation σ, so that units no longer matter."
p_step_standardized_False: "Under `scale: false` nothing is divided, so a variable with a larger spread weighs more."
p_step_standardized_pareto: "Divide each column by √σ, which softens the differences in spread without removing them."
p_step_normalized: Divide by √d, so that multiplying Z by itself averages over the rows.
p_step_correlation: Multiply Z by itself. Each entry of R says how closely two variables move together.
p_step_weighted: "Multiply Z by itself, counting each row by its weight w. The weights sum to 1, and a supplementary row has none."
p_step_eigenpairs: Find the directions V that R only stretches. They are the axes, and each stretch λ is the variance along one.
p_step_scores: Project each row on the axes. Its coordinates there are its scores.
p_step_loadings: Scale each axis by √λ. With scaled variables, these are their correlations with the axes.
p_eigenpairs: Axes and their variances
p_scores: Scores
p_correlation: The matrix R
p_lambda: eigenvalue λ
p_mean: mean
p_deviation: deviation σ
p_rotated: Varimax loadings
p_methods: Methods paragraph
p_methods_text: "Principal component analysis of {rows} and {variables} was carried out with pcaflow {version}, by exact eigendecomposition in double precision."
p_inputs: Inputs
p_ledger: Columns
p_settings: Settings
p_versions: Versions
p_name: name
p_role: role
p_value: value
p_file: file
p_more_columns: "`ingest.json` lists the other {count} columns."
p_audit: "To recheck every stored number, run `pcaflow audit` on the results folder."
p_index: Analyses side by side
p_analysis: analysis
p_changes: own settings
p_spectrum: variance of the first ten axes
p_first_plane: first plane
