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
h_trust: "Peut-on s’y fier ?"
