"""One run from start to end, as a plain library: plan it, make its builds, file its cases, publish."""
