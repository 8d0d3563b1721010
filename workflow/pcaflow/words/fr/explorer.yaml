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
