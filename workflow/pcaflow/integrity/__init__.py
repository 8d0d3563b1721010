"""Whether a file in a results folder is what pcaflow wrote, and belongs to the folder's run."""
