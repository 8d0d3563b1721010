"""Sentences and pages, made from the stored artifacts. No statistic is computed here."""
