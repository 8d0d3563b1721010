# The page's script gets all of these as plain text.
x_needs_script: The interactive charts need JavaScript. The figures below show the same plane.
x_horizontal: Horizontal axis
x_vertical: Vertical axis
x_depth: Third axis
x_colour: Colour by
x_shape: Shape by
x_none: nothing
x_as_colours: same as colour
x_cos2: cos²
x_labels: Labels
x_variables: Variables
x_search: Find a row or a variable
x_names: Names
x_ellipses: Ellipses
x_ellipses_need: Ellipses need a plane, coloured or shaped by a label of up to 12 groups.
x_outliers: Outliers
x_3d: 3D view
x_no_3d: This browser cannot draw in 3D.
x_reset: Reset
x_least_cos2: Least cos² on the plane
x_zoom: Zoom
x_zoom_in: Zoom in
x_zoom_out: Zoom out
x_whole_view: Fit
x_how: "Drag to zoom, or in 3D to turn. Click a group in the legend to hide it. With the focus on a chart, the arrow keys move it, + and − zoom, and 0 fits it."
x_some_colours: "{count} of {total} variables can colour the points."
x_labels_left_off: "The menus have no room for {count} more labels."
x_labels_left_off_one: The menus have no room for 1 more label.

x_hint: Click a point to see what makes it lie there.
x_outliers_listed: "{count} outliers:"
x_outliers_listed_one: "1 outlier:"
x_rows_found: "{count} rows found:"
x_rows_found_one: "1 row found:"
x_variables_found: "{count} variables found:"
x_variables_found_one: "1 variable found:"
x_and_more: "and {count} more."
x_not_found: No row or analysed variable on this page has that name.
x_only_the_sample: Only this page's sample and the worst outliers were searched.
x_only_some_variables: "Only the {count} main variables of {total} were searched."
x_first_marked: "The first {count} are ringed."

x_rows: "{count} rows"
x_rows_one: 1 row
x_hidden: "Hidden: {names}."
x_ellipses_of_all: Ellipses and centres come from all the rows.
x_no_new_rows: New rows have scores only on the kept axes.
x_zoom_for_names: Zoom in for more names.
x_dots: "Arrows are the {count} variables that contribute most to this plane, and dots the others."
x_passing: "{count} variables have a cos² of {least} or more."
x_passing_one: "1 variable has a cos² of {least} or more."
x_some_drawn: "Only {count} of {total} variables are drawn, those that contribute most."

x_close: Close
x_row_cos2: "cos² on these axes: {value}"
x_t2_past: "It lies far along the axes: T² = {value}, against a {level} limit of {limit}."
x_q_past: "It lies far from the axes: Q = {value}, against a {level} limit of {limit}."
x_causes: "Largest shares: {names}."
x_value: value
x_mean: mean
x_moves: "adds to {axis}"
x_score: "score on {axis}"
x_other_variables: "the {count} others"
x_other_variables_one: the other one
x_terms: A variable adds its distance from the mean, times its weight in the axis.
x_prepared: Values are those analysed, after any transform or filling of gaps.
x_terms_part: "The largest terms are sought among the {count} variables, of {total}, whose values this page holds."
x_new_has_no_values: The results do not hold a new row's values.
x_correlation: "correlation with {axis}"
x_colour_by_it: Colour the points by it
x_no_values: This page has no room for its values.

x_save: Save
x_save_png: Save this view as an image fit to print
x_save_svg: Save this view as a drawing that can be edited
x_save_csv: Save this figure's numbers
x_csv_sample: CSV (sample)
x_csv_part: "CSV (the first {count} of {total} lines)"
x_file_individuals: individuals
x_file_circle: circle
x_file_sample: sample
x_file_part: part
