"""The rules of the game on a hill, as pure functions. Nothing here touches the database."""
