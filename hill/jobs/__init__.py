"""One queue and one store of results for every kind of match.

An owner calls queue.create_job() and queue.add_matches(). The dispatcher tells the workers, which run
work.Worker. When the last result is in, settling calls the owner back.
"""
