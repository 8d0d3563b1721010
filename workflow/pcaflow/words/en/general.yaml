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
semicolon: "; "
then: ", then "
columns: "{count} columns"
observations: "{count} observations"
axes_from_to: "{first} to {last}"
