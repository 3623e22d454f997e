"""Search for a strong warrior, one generation at a time. Start at setup.new_state() and run.Run."""
