"""Accounts, passwords, who owns a warrior, and quotas."""
