"""The King-of-the-Hill hills.

A challenge is accepted in submit.py and put in line in schedule.py. The `worker` package fights it,
judge.py ranks it, and hill.reports says what is shown of it.
"""
