"""The SQL macros: the public functions and the steps that they share."""
