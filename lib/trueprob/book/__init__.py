"""Executes the chapters with papermill and builds them with Jupyter Book."""
