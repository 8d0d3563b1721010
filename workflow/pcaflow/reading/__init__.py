"""Read a table as people save it, in blocks of rows. Knows nothing of PCA."""
