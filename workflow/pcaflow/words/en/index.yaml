p_index: Analyses side by side
p_analysis: analysis
p_changes: own settings
p_spectrum: variance of the first ten axes
p_first_plane: first plane
i_common: Common to all analyses
i_no_changes: none
i_rows: rows
i_variables: variables
