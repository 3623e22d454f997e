"""A hill's matches.csv, against the time that Python's csv module takes just to write the same rows."""

import csv
import io
import time
import tracemalloc

from benchmarks.archive import options_parser
from benchmarks.challenges import full_hill
from hill.rules.terms import Terms
from hill.web.app import create_app
from testbed.pages import KEY, bombers

URL = f"/api/hills/{KEY}/matches.csv"


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--size", type=int, default=1000, help="of the hill")
    size = parser.parse_args().size
    with full_hill(KEY, Terms.named("nano", size=None, rounds=1), bombers(size)) as database:
        client = create_app(database).test_client()
        client.head(URL).close()  # the first request also starts the app
        began = time.perf_counter()
        data = client.get(URL, buffered=True).data
        export_seconds = time.perf_counter() - began
        rows = list(csv.reader(io.StringIO(data.decode())))
        began = time.perf_counter()
        csv.writer(io.StringIO()).writerows(rows)
        writer_seconds = time.perf_counter() - began
        tracemalloc.start()
        with client.get(URL) as response:
            streamed = sum(map(len, response.iter_encoded()))
        _, peak = tracemalloc.get_traced_memory()
    print("| Rows | Time ÷ csv.writer's | Peak memory ÷ the file |\n| --- | --- | --- |")
    print(f"| {len(rows) - 1:,} | {export_seconds / writer_seconds:.2f} | {peak / streamed:.3f} |")


if __name__ == "__main__":
    main()
