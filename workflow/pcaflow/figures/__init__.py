"""Drawing. Each function takes finished numbers and words, and returns a Matplotlib Figure."""
