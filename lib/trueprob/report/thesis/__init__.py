"""Tables, figures and sentences for the replication of Radatz (2022)."""
