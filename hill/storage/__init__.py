"""The database: connections, tables, migrations and backups. Start at database.py."""
