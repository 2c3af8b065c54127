"""The sentences, tables and figures of an audit."""
