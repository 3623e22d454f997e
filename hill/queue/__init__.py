"""One queue for every kind of match. It knows none of its users.

An owner calls jobs.create_job(), and the broker wakes the workers, which lease its batches. When the last
result is in, the `worker` package calls the owner back.
"""
