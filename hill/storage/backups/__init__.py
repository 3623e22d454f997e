"""Save a server's data in one file, which loads into either database. Start at back_up() or restore().

The tables are read from the database's own catalogue, not from the models. So a file always fits the
migration that it names, even if this version has newer ones.
"""
