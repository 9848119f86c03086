"""What reviews complain of and praise: from clauses to named themes."""
