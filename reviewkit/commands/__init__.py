"""What `reviewkit train`, `evaluate`, `predict` and `explain` do."""
