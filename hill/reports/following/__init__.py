"""Search, players' pages and styles.

Three chores (indexing, records and styling) work out what these need, a little at a time and after the
fact. So no challenge waits for them, and they also cover warriors that were imported or stored long ago.
Each returns how much it did, which is 0 once it has caught up.
"""
