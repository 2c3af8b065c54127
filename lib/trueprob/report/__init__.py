"""Tables and figures from summaries. Nothing here fits a model."""
