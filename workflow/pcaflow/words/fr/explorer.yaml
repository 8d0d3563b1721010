# Le script de la page les reçoit tous, en texte brut.
x_needs_script: Les graphiques interactifs demandent JavaScript. Les figures ci-dessous montrent le même plan.
x_horizontal: Axe horizontal
x_vertical: Axe vertical
x_depth: Troisième axe
x_colour: Colorer selon
x_shape: Forme selon
x_none: rien
x_as_colours: la couleur
x_cos2: cos²
x_labels: Variables illustratives
x_variables: Variables actives
x_search: Chercher un individu ou une variable
x_names: Noms
x_ellipses: Ellipses
x_ellipses_need: Les ellipses demandent un plan, et une couleur ou une forme selon 12 groupes au plus.
x_outliers: Atypiques
x_3d: Vue 3D
x_no_3d: Ce navigateur ne peut pas dessiner en 3D.
x_reset: Réinitialiser
x_least_cos2: cos² minimal sur le plan
x_zoom: Zoom
x_zoom_in: Agrandir
x_zoom_out: Réduire
x_whole_view: Tout
x_how: "Faites glisser pour agrandir, ou pour tourner en 3D. Cliquez sur un groupe de la légende pour le masquer. Au clavier, les flèches déplacent le graphique actif, + et − règlent le zoom, et 0 montre tout."
x_some_colours: "{count} variables sur {total} peuvent colorer les points."
x_labels_left_off: "Faute de place, {count} autres variables illustratives manquent aux menus."
x_labels_left_off_one: Faute de place, 1 autre variable illustrative manque aux menus.

x_hint: Cliquez sur un point pour voir ce qui le place là.
x_outliers_listed: "{count} atypiques :"
x_outliers_listed_one: "1 atypique :"
x_rows_found: "{count} individus trouvés :"
x_rows_found_one: "1 individu trouvé :"
x_variables_found: "{count} variables trouvées :"
x_variables_found_one: "1 variable trouvée :"
x_and_more: "et {count} autres."
x_and_more_one: et 1 autre.
x_not_found: Aucun individu ni aucune variable analysée de cette page ne porte ce nom.
x_only_the_sample: La recherche ne couvre que l’échantillon de cette page et les individus les plus atypiques.
x_only_some_variables: "La recherche ne couvre que les {count} principales variables sur {total}."
x_first_marked: "Les {count} premiers résultats sont entourés."

x_rows: "{count} individus"
x_rows_one: 1 individu
x_hidden: "Masqués : {names}."
x_ellipses_of_all: Ellipses et barycentres sont calculés sur tous les individus.
x_no_new_rows: Les nouveaux individus n’ont de coordonnées que sur les axes retenus.
x_zoom_for_names: Agrandissez pour voir plus de noms.
x_dots: "Les flèches sont les {count} variables qui contribuent le plus à ce plan, et les points les autres."
x_passing: "{count} variables ont un cos² d’au moins {least}."
x_passing_one: "1 variable a un cos² d’au moins {least}."
x_passing_zero: "Aucune variable n’atteint un cos² de {least}."
x_some_drawn: "Seules {count} variables sur {total} sont tracées, les plus contributives."

x_close: Fermer
x_row_cos2: "cos² sur ces axes : {value}"
x_t2_past: "Il est loin le long des axes : T² = {value}, pour une limite à {level} de {limit}."
x_q_past: "Il est loin des axes : Q = {value}, pour une limite à {level} de {limit}."
x_causes: "Principales parts : {names}."
x_value: valeur
x_mean: moyenne
x_moves: "apport à {axis}"
x_score: "coordonnée sur {axis}"
x_other_variables: "les {count} autres"
x_other_variables_one: l’autre variable
x_terms: L’apport d’une variable est son écart à la moyenne, multiplié par son poids dans l’axe.
x_prepared: Les valeurs sont celles de l’analyse, après transformation ou imputation.
x_terms_part: "Les plus forts apports sont cherchés parmi les {count} variables, sur {total}, dont cette page contient les valeurs."
x_new_has_no_values: Les résultats ne contiennent pas les valeurs d’un nouvel individu.
x_correlation: "corrélation avec {axis}"
x_colour_by_it: Colorer les points selon cette variable
x_no_values: Faute de place, cette page ne contient pas ses valeurs.

x_save: Enregistrer
x_save_png: Enregistrer cette vue en image pour l’impression
x_save_svg: Enregistrer cette vue en dessin modifiable
x_save_csv: Enregistrer les nombres de cette figure
x_csv_sample: CSV (échantillon)
x_csv_part: "CSV ({count} premières lignes sur {total})"
x_file_individuals: individus
x_file_circle: cercle
x_file_sample: échantillon
x_file_part: extrait
