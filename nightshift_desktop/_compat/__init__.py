"""Adapters that keep what 0.1.0 offered working over today's owners. The product never imports them."""
