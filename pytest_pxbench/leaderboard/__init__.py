"""The leaderboard: our figures and other people's, each with its source."""
