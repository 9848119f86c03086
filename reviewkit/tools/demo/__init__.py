"""The live demo: notebook 10's panel, and the command that opens it."""

import reviewkit.tools.report  # noqa: F401  Before Voilà, so that a slow import is switched off.
