"""A whole server in one file, which loads into either database. Start at back_up() or restore().

The tables are read from the database's own catalogue, so a file suits the schema that it names even
when this version's models have moved on.
"""
