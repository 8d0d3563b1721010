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
