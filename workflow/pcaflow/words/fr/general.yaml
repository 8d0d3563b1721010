# Les clés sont celles de en/. Les espaces avant : ; ? et % sont insécables.
decimal: ","
thousands: " "
percent: "{value} %"
colon: " : "
and: "{first} et {last}"
more: "{count} autres"
more_one: 1 autre
axis: "Dim {number}"
axis_title: "{axis} ({percent})"
axis_empty: "{axis} (vide : inertie nulle)"
missing: manquant
other: autres
rows: "{count} individus"
rows_one: 1 individu
variables: "{count} variables"
variables_one: 1 variable
line: "ligne {number}"
row: "ligne {number}"
column: "colonne {number}"
semicolon: " ; "
then: ", puis "
columns: "{count} colonnes"
observations: "{count} individus"
axes_from_to: "{first} à {last}"
