"""Using an app to see what it does: the search that makes a trace, and the experiments that add to it."""
