"""Limits on what is read. Each is far above real use, and keeps memory bounded."""

REVIEW_CHARACTERS = 100_000
LINE_CHARACTERS = 5_000_000
LITERAL_CHARACTERS = 1_000_000  # Python's parser takes far more memory for a line than others do.
COLUMNS = 2_000
JSON_VALUE_CHARACTERS, JSON_VALUE_BRACKETS = 64_000_000, 2_000_000
JSON_VALUE_COMMAS = 5_000_000
JSON_DEPTH = 32
SHARED_CHARACTERS = 32_767  # A JSON parent's field, repeated in each row. Excel holds no more.
EXPANSION, FREE_BYTES = 500, 50_000_000  # An archive may grow this many times, or to this size.
IN_MEMORY_BYTES = 400_000_000  # An unpacked workbook, or a Parquet file inside an archive.
SHEET_CELLS, ODS_CELLS = 20_000_000, 5_000_000  # An ods cell takes several times the memory.
MALFORMED_SHARE = 0.01  # So many of a file's rows may be dropped as malformed.

# The study's sample of a large file.
SAMPLE_REVIEWS, SAMPLE_CHARACTERS = 200_000, 200_000_000
