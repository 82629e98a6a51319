"""What the recipe and the command share. It needs the standard library alone; scripts/tfkit links here."""
