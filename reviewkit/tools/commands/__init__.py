"""What `reviewkit evaluate`, `predict`, `explain` and `brands` print and write."""
