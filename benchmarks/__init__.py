"""reviewkit beside its peers. `make benchmark` runs this; it is not part of the package."""
