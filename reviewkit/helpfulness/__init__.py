"""The study of helpfulness: what notebooks 08 and 09 and the benchmark share."""
