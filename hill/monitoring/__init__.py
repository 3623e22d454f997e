"""What an operator watches: logs, workers, the queue and metrics."""
