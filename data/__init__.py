"""The demo shop and the data generators."""
