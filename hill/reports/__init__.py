"""What anyone may be shown, as pydantic models that pages, feeds, mail and the API share.

No model here holds private source, a secret or an address, and no function's number of queries grows
with the hill.
"""
