"""Figures and tables for the background chapters."""
