"""What the user reads: progress, logs and tables."""
