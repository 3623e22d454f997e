"""Play by mail.

A message arrives in smtp.py or imap.py, and goes to gateway.py. reader.py finds its text, commands.py
acts on it, and the reply waits in outbox.py until sending.py sends it.
"""
