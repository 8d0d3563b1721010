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
