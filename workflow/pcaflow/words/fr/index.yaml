p_index: Les analyses côte à côte
p_analysis: analyse
p_changes: réglages propres
p_spectrum: inertie des dix premiers axes
p_first_plane: premier plan
