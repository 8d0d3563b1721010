p_method_title: The method, step by step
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
