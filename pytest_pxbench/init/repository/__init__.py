"""What a repository already says about running its app."""
