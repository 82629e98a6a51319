"""What the recipe and the command share.

It needs the standard library and PyYAML alone; scripts/tfkit links here.
"""
