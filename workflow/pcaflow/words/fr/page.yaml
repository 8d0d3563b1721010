p_title: "ACP de {name}"
p_private: Cette page contient vos données. Partagez-la comme vous partageriez le tableau.
p_findings: Résultats
p_shows: Ce que montrent les données
p_trust: "Peut-on s’y fier ?"
p_explore: Explorer
p_interpret: Lire les axes
p_method: Méthode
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
