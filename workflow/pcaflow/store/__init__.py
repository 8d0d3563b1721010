"""Stored files: written whole or not at all, read in blocks of rows. Knows nothing of PCA."""
