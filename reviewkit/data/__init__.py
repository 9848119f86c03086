"""From a file or a data set's name to one review table, without copies, split three ways."""
