"""The files that a tournament reads and writes: folders, rosters, sheets, bundles and reports."""
