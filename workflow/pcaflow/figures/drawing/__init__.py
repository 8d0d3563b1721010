"""Matplotlib parts that figures share. They take finished numbers, and read no results."""
