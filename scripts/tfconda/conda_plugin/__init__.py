"""A plugin for tfconda's own conda. It is copied there, and so imports nothing else of tfconda's."""
