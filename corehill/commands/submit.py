"""`corehill submit`: Send a warrior to a hill, and print its report."""

import time
from typing import Any, BinaryIO

import click

import mars
from corehill.progress import progress_bar
from corehill.remote import connected, problem_lines, say, url_option
from corehill.results_table import results_table
from hillclient import Client, Json, RefusedError

PATIENCE_SECONDS = 120  # a full queue is worth waiting for; a spent hourly quota is not


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--hill", "key", metavar="KEY", help="Default: the ;redcode-KEY line, or the server's default.")
@click.option("--trial", is_flag=True, help="Fight the hill, and change nothing.")
@click.option("--publish", is_flag=True, help="Show the source to everyone.")
@click.option(
    "--replace", "replaces", type=int, multiple=True, metavar="ID", help="Kill your warrior in the same step."
)
@click.option(
    "--password",
    envvar="COREHILL_PASSWORD",
    show_envvar=True,
    help="The password or secret that proves it yours.",
)
@click.option("--token", envvar="COREHILL_TOKEN", show_envvar=True, help="Your account's API token.")
@click.option("--no-wait", is_flag=True, help="Return once the server has accepted it.")
@url_option
def command(
    file: BinaryIO, key: str | None, token: str | None, no_wait: bool, url: str, **options: Any
) -> None:
    """Send the warrior in FILE to a hill, and print its report."""
    source = file.read(mars.MAX_SOURCE_BYTES + 1)  # enough for the server to refuse a larger one
    with connected(url, token) as client:
        accepted = _send(client, key, source, options)
        for line in problem_lines(accepted["warnings"], "warning: "):
            say(line, err=True)
        if options["trial"]:
            say("{name} is on trial against the {hill} hill.".format_map(accepted))
        else:
            say("{name} challenges the {hill} hill as warrior {warrior_id}.".format_map(accepted))
            if accepted["secret"]:
                say(f"To kill or replace it you need this secret, shown only now: {accepted['secret']}")
        say(f"Report: {client.url}/challenges/{accepted['id']}")
        if no_wait:
            return
        report = _wait(client, accepted["id"])
    if report["status"] == "failed":
        raise click.ClickException(mars.printable(report["error"]))
    if report["opponents"]:
        say(f"\n{results_table(report['opponents'])}\n")
    say(_verdict(report))
    leaves = "would leave" if report["kind"] == "trial" else "has left"
    for leaver in report["departures"]:
        say(f"{leaver['name']} by {leaver['author']} {leaves}: {leaver['reason']}.")
    if report.get("note"):
        say(report["note"])


def _send(client: Client, key: str | None, source: bytes, options: dict[str, Any]) -> Json:
    """Submit, and wait out a rate limit. The client itself sends again when an answer is lost."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return client.submit(key, source, **options)
        except RefusedError as error:
            wait = error.retry_after_seconds
            if error.status != 429 or not wait or time.monotonic() + wait > deadline:
                raise
            say(f"{error} Waiting {wait} s.", err=True)
            time.sleep(wait)


def _wait(client: Client, challenge_id: str) -> Json:
    with progress_bar() as bar:
        task = bar.add_task("Sent", total=None)
        for report in client.watch(challenge_id):
            doing = f"Queued behind {int(report['ahead'])}" if report["status"] == "queued" else "Fighting"
            done, total = report["matches_done"], report["matches_total"] or None
            bar.update(task, description=doing, completed=done, total=total)
    return report


def _verdict(report: Json) -> str:
    if report["kind"] == "trial":
        outcome = f"would enter at rank {report['rank']}" if report["entered"] else "would not enter"
    else:
        outcome = f"has entered at rank {report['rank']}" if report["entered"] else "has not entered"
    return f"{report['warrior']['name']} scores {report['score']:.1f} and {outcome}."
