"""The Morning page, and the order of its inbox."""
