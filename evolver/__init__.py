"""Breed warriors, and send the best to a hill as an ordinary client."""
