p_method_title: La méthode, pas à pas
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
