"""Describe a run: its key figures, its champion's source and the HTML report."""

from evolver.reports.charts import Spot, family_tree, line_chart
from evolver.reports.families import FamilyMatches, family_champions
from evolver.reports.pages import render
from evolver.search.arena import tie_points
from evolver.search.state import Champion, RunState


def figures(state: RunState) -> dict[str, str]:
    found = {}
    if champion := state.champion:
        found["Champion's score"] = f"{champion.individual.score:.1f}"
        if (tie := tie_points(state.formula)) != 1:
            found["Tying every round scores"] = f"{100 * tie:.1f}"
        if champion.held_out is not None:
            found["Against held-out warriors"] = f"{champion.held_out:.1f}"
        found["Crowned in generation"] = f"{champion.generation:,}"
        found["Families"] = f"{len(family_champions(state)):,}"
    return found | {
        "Opponents": f"{len(state.opponents) + len(state.past_champions):,}",
        "Generations": f"{state.generation:,}",
        "Children": f"{state.children:,}",
        "Rounds fought": f"{state.work.rounds:,}",
        "Time in the simulator": f"{state.work.kernel_seconds / (state.seconds or 1):.0%}",
    }


def origin(state: RunState) -> str:
    """What the population was allowed to start from."""
    if state.assimilated:
        return "assimilated warriors"
    return "templates" if state.templates else "random code"


def champion_source(state: RunState, champion: Champion, family: str | None = None) -> str:
    """Holds nothing of the clock, so that a repeated run writes the same bytes."""
    individual = champion.individual
    strategy = [
        f"Evolved from {origin(state)} by the {state.preset} method, seed {state.seed}.",
        f"Crowned in generation {champion.generation} with {individual.score:.1f} points.",
    ]
    if family:
        strategy.append(f"The best of the family {family}.")
    name = f"Bred {state.key or 'custom'} {state.seed}-{individual.id}"
    return individual.genome.source(state.rules, name, strategy, state.key)


def report_html(state: RunState, champion: Champion, matches: FamilyMatches | None = None) -> str:
    """`matches` saves fighting again what an earlier report of this run has fought."""

    def curve(column: str, scale: float = 1) -> list[Spot]:
        spots = ((point.generation, getattr(point, column)) for point in state.history)
        return [(generation, value * scale) for generation, value in spots if value is not None]

    scores = {
        "champion, confirmed": curve("champion"),
        "champion against held-out warriors": curve("held_out"),
        "population's best, as sampled": curve("best"),
        "population's mean": curve("mean"),
    }
    shares = {"wins": curve("win_share", 100), "ties": curve("tie_share", 100)}
    charts = {
        "Scores": line_chart(scores, "generation", "score"),
        "Wins and ties": line_chart(shares, "generation", "% of battles"),
        "Battle length": line_chart({"turns": curve("turns_per_round")}, "generation", "turns a round"),
    }
    mapped = [score for _, rows in state.maps for row in rows for score in row] or [0]
    families = family_champions(state)
    genomes = [best.individual.genome for best in families.values()]
    matches = matches or FamilyMatches(state.rules, state.formula)
    return render(
        "run.html",
        title=f"Evolving for {state.key or 'custom rules'}: {state.preset}, seed {state.seed}",
        figures=figures(state),
        source=champion_source(state, champion),
        families=families,
        code=[_without_comments(genome.source(state.rules, "")) for genome in genomes],
        match_scores=matches.table(genomes),
        match_rounds=matches.rounds,
        charts=charts,
        tree=family_tree(champion.ancestors),
        maps=state.maps,
        low=min(mapped),
        high=max(mapped),
    )


def _without_comments(source: str) -> str:
    return "\n".join(line for line in source.splitlines() if not line.startswith(";"))
