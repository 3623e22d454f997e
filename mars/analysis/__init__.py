"""What players ask about a warrior: its style, its score against others, and why it loses."""
