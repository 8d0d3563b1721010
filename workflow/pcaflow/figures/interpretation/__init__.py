"""The figures in `figures/interpretation/`, each named as its module."""
