"""The studies that stand beside the leaderboard."""
