"""Pick from the stored artifacts what a figure or a page shows. No statistic is computed here."""
