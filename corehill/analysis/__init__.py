"""What `corehill bench`, `explain` and `trace` print, and the local match that they examine."""
