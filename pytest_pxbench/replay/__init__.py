"""Taking one finding's steps again, and writing them as a test."""
