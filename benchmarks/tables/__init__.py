"""The recorded results made ready to show, for `docs/benchmarks.md` and the notebooks."""
