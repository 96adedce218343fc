"""Experiments: paths of the trace, taken again with a variation. Each starts on fresh data, and only observes."""
