# What the notebooks import. Each is loaded on first use.
from .reading.inspection import statement
from .table import documents
