# What the notebooks import. Each is loaded on first use.
from .copies import originals
from .reading.inspection import statement
from .table import documents
from .votes import Votes
