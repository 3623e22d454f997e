"""The pages of hosted tournaments. Every view starts by asking request_context.py who is there."""
