"""The leaderboard: fixed scenarios, the entrants, and a reader's own model beside them."""
