# What the notebooks import. Each is loaded on first use.
from . import encoders, helpfulness, ratings
