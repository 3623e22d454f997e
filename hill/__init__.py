"""Hills, challenges, tournaments and accounts, with the web and mail as thin edges."""
