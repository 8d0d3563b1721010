# Les clés sont celles de en.yaml. Les espaces avant : ; ? et % sont insécables.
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

# Résultats
used: "L’analyse porte sur {rows} et {variables}."
keeping: "En gardant {k} composante(s) : {percent}"
kept: "{count} axes sur {axes} sont retenus, avec {percent} de l’inertie."
kept_one: "1 axe sur {axes} est retenu, avec {percent} de l’inertie."
kept_all: "Les {count} axes sont retenus."
kept_all_one: Le seul axe est retenu.
none_passed: "Aucun axe ne satisfait la règle {rule} ; le premier est retenu."
plane_keeps: "Le premier plan factoriel conserve {percent} de l’inertie ({first} et {second})."
line_keeps: "Un seul axe porte toute l’inertie ; le second est vide."
no_structure: "Pas de structure nette : avec {rows}, les corrélations entre variables ne se distinguent pas du hasard, et les axes n’en résument aucun groupe."
axis_opposes: "{axis} ({percent}) oppose {high} à {low}."
axis_rises: "{axis} ({percent}) croît avec {high}."
axis_falls: "{axis} ({percent}) décroît avec {low}."
axis_diffuse: "{axis} ({percent}) ne suit aucune variable de près : toutes les corrélations sont inférieures à 0,5."
together: "{first} et {second} sont les variables les plus liées (r = {r})."
opposed: "{first} et {second} sont les plus opposées (r = {r})."
among_first: "Ces paires sont cherchées parmi les {count} premières variables."
tied: "{first} et {second} ont la même valeur propre. Leur direction n’est pas unique : seul leur plan s’interprète."
close: "Avec cet effectif, ces axes voisins ont des inerties trop proches pour être distingués à coup sûr : {pairs}. Un autre échantillon pourrait les faire tourner ; lisez chaque paire ensemble."
pair: "{first}/{second}"
distinct: "L’inertie des deux premiers axes se détache de celle de leurs voisins : leurs directions sont bien définies."
below_rounding: "Sans réduction, la variance de {names} se perd dans l’arrondi de la plus grande. Choisissez `scale: true` pour en tenir compte."
dominant: "Sans réduction, {name} porte à elle seule {percent} de l’inertie : le premier axe la reproduit pour l’essentiel."
separates: "Les modalités de {name} se séparent sur {axis} (η² = {strength}, p ajustée {p}) : {low} est la plus basse et {high} la plus haute."
differs: "Les modalités de {name} diffèrent un peu sur {axis} (η² = {strength}, p ajustée {p}) et se recouvrent largement."
small_groups: "{name} est liée à {axis} (η² = {strength}, p ajustée {p}), mais par de très petites modalités, qui peuvent n’être que des individus isolés."
follows: "{name} est corrélée à {axis} (r = {strength}, p ajustée {p})."
no_association: "Aucun lien net avec les axes n’apparaît pour {names}."
untested: "Sans valeurs ou avec trop de modalités pour être confrontées aux axes : {names}."
p_is: "= {p}"
p_below: "< {p}"
outliers: "{count} individus sont atypiques : {rows}."
outliers_one: "1 individu est atypique : {rows}."
outlier_row: "{id} (surtout pour {names})"
outlier_extra: "{id} (supplémentaire, surtout pour {names})"
one_row: "Un seul individu, {id}, fait {percent} de {axis} : cet axe le décrit plus qu’il ne décrit le tableau. `supplementary_rows` permet de le mettre à part."
no_outlier: "Aucun individu n’est atypique. Les dépassements d’une limite à {level} sont au nombre de {count}, pour environ {expected} attendus par hasard."
unjudged: Les individus sont trop peu nombreux pour juger si l’un est atypique.
no_q: "Q n’est pas défini, car les {count} axes du modèle portent toute l’inertie."
no_q_one: Q n’est pas défini, car un seul axe porte toute l’inertie.
interval: "{axis} conserve de {lower} à {upper}"
intervals: "Sur {count} rééchantillonnages (intervalles à {level}), {intervals}."
unstable: "Le rééchantillonnage ne retrouve pas {names} de façon fiable : aucun intervalle n’y est donné."
new_rows: "{count} nouveaux individus ont été projetés. Au-delà d’une limite à {level} : {flagged}."
new_rows_one: "1 nouvel individu a été projeté. Au-delà d’une limite à {level} : {flagged}."
new_outliers: "Nouveaux individus atypiques : {names}."
new_rows_with_gaps: "Nouveaux individus incomplets, donc sans coordonnées : {names}."

# Le registre
nothing_left_out: Aucune ligne ni aucune colonne n’a été écartée.
dropped_rows: "{count} individus incomplets ont été écartés : {rows}."
dropped_rows_one: "1 individu incomplet a été écarté : {rows}."
gap: "{id} ({place} : {names})"
filled_mean: "{count} valeurs manquantes ont été remplacées par la moyenne de leur colonne : {rows}."
filled_mean_one: "1 valeur manquante a été remplacée par la moyenne de sa colonne : {rows}."
filled_impute: "{count} valeurs manquantes ont été imputées : {rows}."
filled_impute_one: "1 valeur manquante a été imputée : {rows}."
all_in_rows: "`rows.parquet` en donne la liste complète."
left_empty: "Colonnes vides, écartées : {names}."
left_constant: "Variables constantes, écartées : {names}."
left_excluded: "Écartées par `exclude` : {names}."
left_covariate: "Hors de `columns`, gardées à côté de l’analyse : {names}."
left_annotation: "Colonnes d’annotation, écartées : {names}."
left_not_top: "Écartées par `top_variables` pour leur faible variance : {names}."
left_title: "Ignoré au-dessus du tableau : {names}."
left_skip_rows: "Ignoré par `skip_rows` : {names}."
left_units: "Ignoré sous l’en-tête, comme des unités : {names}."
left_comment: "Commentaires ignorés : {names}."
left_footnote: "Ignoré sous le tableau : {names}."
left_total: "Écarté comme résumé des autres lignes : {names}."
left_sheets: "La feuille {sheet} a été lue, et non {names}."
skipped_line: "{place} ({text})"
as_labels: "Variables qualitatives illustratives : {names}."
as_id: "Les individus sont nommés par {name}."
first_column: la première colonne
as_supplementary: "Éléments supplémentaires, sans effet sur les axes : {names}."
as_weights: "Les individus sont pondérés par {name}."
no_header: "Aucun en-tête n’a été trouvé : les colonnes s’appellent V1, V2… Si la ligne 1 contient leurs noms, indiquez `header: true`."
not_in_sheet: "Absents de la fiche des échantillons, donc sans ses colonnes : {names}."
unused_in_sheet: "Dans la fiche des échantillons mais hors de l’analyse : {names}."
notice_code: "{names} ressemble à un code plutôt qu’à une mesure, et pèse sur les axes. Si c’est le cas, placez cette colonne dans `labels`."
notice_numeric_header: "Les nombres {names} ont été pris pour des noms de colonnes. Si ce sont des données, indiquez `header: false`."
notice_total_row: "L’individu {names} porte un nom de total et pèse sur les axes. Si c’en est un, supprimez-le."
notice_total_column: "La variable {names} porte un nom de total. Si c’en est un, placez-la dans `supplementary_columns`."
notice_mixed: "{names} mêle des nombres et des mots, et a été lue comme du texte. Si ces mots signifient « manquant », placez-les dans `na_values`."
notice_spelling: "{column} a des modalités qui ne diffèrent que par l’écriture et comptent séparément : {names}."
notice_counts: "Ce tableau ressemble à des comptages, où la profondeur de séquençage peut dominer le premier axe. La recette RNA-seq est `transform: [median_ratio, log2p1]`, `top_variables: 500`, `scale: false` (`data/recipes/rnaseq.yaml`)."
notice_counts_in_rows: "Ce tableau ressemble à des comptages avec les gènes en lignes. La recette RNA-seq est `variables_in: rows`, `transform: [median_ratio, log2p1]`, `top_variables: 500`, `scale: false` (`data/recipes/rnaseq.yaml`)."
notice_spectra: "Ce tableau ressemble à des spectres. La recette est `transform: snv`, `scale: false` et une plage de `columns` sans les extrémités bruitées (`data/recipes/spectra.yaml`)."
role_id: nomme les individus
role_active: variable active
role_label: variable qualitative illustrative
role_covariate: numérique, non choisie
role_supplementary: variable supplémentaire
role_weight: poids des individus
role_excluded: exclue
role_empty: écartée, vide
role_constant: écartée, constante

# Conventions
scale_True: "Les variables ont été centrées et réduites (ACP normée)."
scale_False: "Les variables ont été centrées sans être réduites (ACP non normée)."
scale_pareto: "Les variables ont été centrées et divisées par la racine de leur écart-type (réduction de Pareto)."
ddof_0: "Les variances ont pour diviseur d = n."
ddof_1: "Les variances ont pour diviseur d = n − 1."
scores_normalized: "Les coordonnées sont Z·V. `scores_from: standardized` donne Y·V, √d fois plus grand, comme R, FactoMineR et scikit-learn."
scores_standardized: "Les coordonnées sont Y·V (`scores_from: standardized`), comme dans R, FactoMineR et scikit-learn."
signs: Chaque axe est orienté de sorte que son plus grand coefficient soit positif.
method_dropped: "{count} individus incomplets ont été retirés."
method_dropped_one: Un individu incomplet a été retiré.
method_mean: "Les valeurs manquantes ({count}) ont été remplacées par la moyenne de leur variable."
method_impute: "Les valeurs manquantes ({count}) ont été imputées par ACP itérative régularisée de rang {axes}."
method_top: "Les {count} variables de plus forte variance ont été gardées."
method_weights: "Les individus ont été pondérés par {name}."
method_bootstrap: "Les intervalles percentiles proviennent de {count} rééchantillonnages bootstrap (graine {seed})."
method_varimax: "Une rotation varimax avec normalisation de Kaiser a été appliquée."
method_parallel: "Les axes ont été retenus par analyse parallèle au quantile {level} (graine {seed})."
method_broken_stick: "Les axes ont été retenus selon la règle du bâton brisé."
method_kaiser: "Les axes ont été retenus selon la règle de Kaiser."
method_extra: "Les éléments supplémentaires, projetés sans peser sur les axes, étaient {names}."
transformed: "Les valeurs ont d’abord été transformées par {names}."
savgol: "savgol (largeur {width}, ordre {order}, dérivée {derivative})"

# Le rapport d’inertie
variance_report: Rapport d’inertie
h_shows: Ce que montrent les axes
h_eigenvalues: Valeurs propres
h_kept: Inertie conservée
h_left_out: Ce qui a été utilisé et écarté
h_conventions: Conventions
t_component: axe
t_eigenvalue: valeur propre
t_percent: pourcentage d’inertie
t_cumulative: pourcentage cumulé
results_in: "Résultats : {path}"
open_report: "Commencez par {path}"

# Figures
f_individuals: Graphe des individus
f_scale_normalized: "Coordonnées Z·V (scores_from: standardized donne Y·V)."
f_scale_standardized: "Coordonnées Y·V (scores_from: standardized)."
f_density: "Densité de {rows}."
f_per_cell: individus par case
f_named: "Individus nommés : {count} sur {total}."
f_sampled: "Échantillon de {count} individus sur {total}, dont les plus extrêmes."
f_supplementary: supplémentaire
f_new_rows: nouveaux individus
f_data: Données X
f_prepared: Données préparées X
f_centered: Données centrées
f_standardized_True: "Données centrées réduites"
f_standardized_False: "Données non réduites"
f_standardized_pareto: "Données réduites selon Pareto"
f_normalized: "Données normalisées"
f_whole: "{rows} × {variables}."
f_first_rows: "Les {count} premiers individus sur {total}"
f_first_variables: "les {count} premières variables sur {total}"
f_supplementary_rows: Les individus en italique sont supplémentaires.
f_within_column: dans chaque colonne
f_low: bas
f_high: haut
f_position: longueur d’onde ou position
f_curves: Une courbe par individu.
f_correlation: Matrice des corrélations
f_correlation_part: "Les {count} premières variables sur {total}."
f_r: corrélation
f_circle: Cercle des corrélations
f_circle_note: Chaque flèche aboutit aux corrélations d’une variable avec les axes.
f_circle_named: "Les {count} variables les plus contributives sur {total} sont nommées."
f_circle_dots: Les autres sont des points.
f_scree: Éboulis des valeurs propres
f_scree_part: "Les {count} premiers axes sur {total}."
f_share: part de l’inertie (%)
f_axis: axe
f_kept: retenu
f_not_kept: non retenu
f_kaiser: Kaiser (moyenne)
f_broken_stick: bâton brisé
f_parallel: analyse parallèle
f_interval: "intervalle à {level}"
f_contributions: Contributions des variables
f_contributions_note: "Les tirets marquent une part égale, 100/{count}."
f_contribution: "contribution à {axis} (%)"
f_largest: "Les {count} plus fortes sur {total}."
f_biplot: Représentation simultanée
f_biplot_note: Les flèches sont les coordonnées des variables, mises à l’échelle ensemble.
f_loadings: Coordonnées des variables
f_loadings_note: V·√λ le long du spectre.
f_variables_and_axes: Corrélations des variables avec les axes
f_associations: Variables illustratives et axes
f_associations_note: "η² pour une variable qualitative, r pour une quantitative. * signale une p ajustée inférieure à 0,05."
f_explained: η² ou r²
f_no_association: Le tableau n’a aucune variable illustrative à confronter aux axes.
f_groups: Groupes
f_ellipse: "contient {level} des individus\nd’un groupe gaussien"
f_centre: barycentre
f_no_ellipse: "Trop peu d’individus pour une ellipse : {names}."
f_no_group: "Aucune variable qualitative ne répartit les individus en 2 à 12 groupes."
f_outliers: Individus atypiques
f_outliers_note: "Pour un modèle à {count} axes."
f_outliers_note_one: Pour un modèle à 1 axe.
f_at_edge: "Au-delà de {count} fois la limite, les individus sont tracés au bord."
f_t2: "T² : distance le long des axes"
f_q: "Q : distance aux axes"
f_row: individu
f_unfitted: nouveau ou supplémentaire
f_ordinary: ordinaire
f_extreme: extrême
f_outlier: atypique
f_limit: "limite à {level}"
f_outlier_limit: limite des atypiques
f_new_limit: "limite à {level}, nouveaux"

# La page
p_title: "ACP de {name}"
p_private: Cette page contient vos données. Partagez-la comme vous partageriez le tableau.
p_findings: Résultats
p_shows: Ce que montrent les données
p_trust: "Peut-on s’y fier ?"
p_explore: Explorer
p_interpret: Lire les axes
p_method: Méthode
p_method_title: La méthode, pas à pas
p_record: Traçabilité
p_tile_rows: individus
p_tile_variables: variables
p_tile_variables_one: variable
p_tile_outliers_one: atypique
p_tile_outliers_zero: "atypique"
p_tile_plane: de l’inertie sur deux axes
p_tile_plane_one: "de l’inertie sur un axe"
p_tile_outliers: atypiques
p_horizontal: Axe horizontal
p_vertical: Axe vertical
p_depth: Troisième axe
p_colour: Colorer selon
p_none: rien
p_labels: Variables illustratives
p_variables: Variables actives
p_search: Chercher un individu
p_found: "Trouvés : {count}"
p_not_found: Aucun individu de cette page ne porte ce nom.
p_not_in_sample: "Aucun individu de l’échantillon de cette page ne porte exactement ce nom."
p_3d: Vue 3D
p_no_3d: Ce navigateur ne peut pas dessiner en 3D.
p_cos2: cos² minimal sur le plan
p_shown: "Variables affichées : {count}"
p_download: Télécharger en CSV
p_download_sample: "Télécharger en CSV (l’échantillon)"
p_download_part: "Télécharger en CSV (extrait : {rows} × {columns})"
p_needs_script: Les graphiques interactifs demandent JavaScript. Les figures ci-dessous montrent le même plan.
p_sampled: "Cette page trace {count} individus sur {total} : un échantillon reproductible qui garde les plus extrêmes. `scores.parquet` les contient tous."
p_some_variables: "Le cercle contient les {count} variables les mieux représentées sur {total}."
p_some_colours: "{count} variables sur {total} peuvent colorer les points."
p_corner: "Début du tableau : {rows} × {columns} sur {all_rows} × {all_columns}."
p_step_data: Les individus retenus et les variables actives.
p_step_prepared: "Les individus retenus et les variables actives, après transformation, imputation ou sélection."
p_step_centered: On retranche à chaque colonne sa moyenne, ce qui ramène le nuage à l’origine.
p_step_standardized_True: "On divise chaque colonne par son écart-type σ, pour que les unités ne comptent plus."
p_step_standardized_False: "Avec `scale: false`, rien n’est divisé : une variable plus dispersée pèse davantage."
p_step_standardized_pareto: "On divise chaque colonne par √σ, ce qui atténue les écarts de dispersion sans les effacer."
p_step_normalized: On divise par √d, pour que le produit de Z par lui-même soit une moyenne sur les individus.
p_step_correlation: On multiplie Z par lui-même. Chaque terme de R dit à quel point deux variables varient ensemble.
p_step_weighted: "On multiplie Z par lui-même, chaque individu comptant pour son poids w. Les poids ont pour somme 1, et un individu supplémentaire n’en a pas."
p_step_eigenpairs: On cherche les directions V que R ne fait qu’étirer. Ce sont les axes, et chaque valeur propre λ est l’inertie de l’un d’eux.
p_step_scores: On projette chaque individu sur les axes pour obtenir ses coordonnées.
p_step_loadings: On multiplie chaque axe par √λ. En ACP normée, ce sont les corrélations des variables avec les axes.
p_eigenpairs: Axes et valeurs propres
p_scores: Coordonnées des individus
p_correlation: La matrice R
p_lambda: valeur propre λ
p_mean: moyenne
p_deviation: écart-type σ
p_rotated: Coordonnées après rotation varimax
p_methods: Paragraphe de méthodes
p_methods_text: "Une analyse en composantes principales de {rows} et {variables} a été réalisée avec pcaflow {version}, par diagonalisation exacte en double précision."
p_inputs: Fichiers lus
p_ledger: Colonnes
p_settings: Réglages
p_versions: Versions
p_name: nom
p_role: rôle
p_value: valeur
p_file: fichier
p_more_columns: "`ingest.json` décrit les {count} autres colonnes."
p_audit: "Pour revérifier chaque nombre, lancez `pcaflow audit` sur le dossier des résultats."
p_index: Les analyses côte à côte
p_analysis: analyse
p_changes: réglages propres
p_spectrum: inertie des dix premiers axes
p_first_plane: premier plan
