"""Who is asking, what they own, and how much they may ask for."""
