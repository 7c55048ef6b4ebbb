"""A small shop that is managed through the stock Django admin."""
