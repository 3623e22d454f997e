"""The mail gateway. A message's way: smtp or imap, gateway, reader, commands, outbox, sending."""
