p_title: "PCA of {name}"
p_private: This page contains your data. Share it as you would the table itself.
p_findings: Findings
p_shows: What the data show
p_trust: Can I trust it?
p_explore: Explore
p_interpret: Read the axes
p_method: Method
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
