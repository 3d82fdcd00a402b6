"""What is sent to providers and what it costs: admission, held requests, billing and keys."""
