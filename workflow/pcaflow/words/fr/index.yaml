p_index: Les analyses côte à côte
p_analysis: analyse
p_changes: réglages propres
p_spectrum: inertie des dix premiers axes
p_first_plane: premier plan
i_common: Commun à toutes les analyses
i_no_changes: aucun
i_rows: individus
i_variables: variables
