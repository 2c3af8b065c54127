"""Figures, tables and sentences for the replication of Zhang et al. (2006)."""
