"""tfconda's own conda: its environments, its settings and its package cache."""
