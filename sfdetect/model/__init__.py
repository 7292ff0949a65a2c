"""The network, its training, fast tagging and storage."""
