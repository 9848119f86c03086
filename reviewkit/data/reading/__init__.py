"""From a file as people save it to the review table: its format, its columns and its cells."""
