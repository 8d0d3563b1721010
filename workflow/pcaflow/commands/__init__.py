"""What the `pcaflow` command does, beside auditing."""
