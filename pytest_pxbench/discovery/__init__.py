"""Find the feature: explore the host and the build with the same steps, and subtract."""
