"""Show a run to people: in a terminal, as an HTML report, and as the files in its folder."""
