"""Fetch the code of a hill's published warriors, and find whom a candidate copies. Start at Published."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace

import mars
from evolver.genome import Genome
from evolver.genome.near_copies import Fingerprint
from hillclient import Client, RefusedError


class Published:
    """Each warrior's code is asked for once. `heartbeat` is called before each request."""

    def __init__(self, client: Client, rules: mars.Rules) -> None:
        self.rules = rules
        self._client = client
        self._genomes: dict[int, Genome] = {}
        self._fingerprints: dict[int, Fingerprint] = {}

    def genomes(
        self, warrior_ids: Iterable[int], heartbeat: Callable[[], None] = lambda: None
    ) -> Iterator[tuple[int, Genome]]:
        """Those that the server still shows, with their ids."""
        for warrior_id in warrior_ids:
            if warrior_id not in self._genomes:
                heartbeat()
            if genome := self._genomes.get(warrior_id) or self._fetch(warrior_id):
                self._genomes[warrior_id] = genome
                yield warrior_id, genome

    def original_of(
        self, genome: Genome, warrior_ids: Iterable[int], heartbeat: Callable[[], None] = lambda: None
    ) -> int | None:
        """The first of these warriors that the genome is a near copy of."""
        ours = Fingerprint.of(genome.warrior(self.rules))
        for warrior_id, theirs in self.genomes(warrior_ids, heartbeat):
            if warrior_id not in self._fingerprints:
                self._fingerprints[warrior_id] = Fingerprint.of(theirs.warrior(self.rules))
            if ours.is_near_copy_of(self._fingerprints[warrior_id]):
                return warrior_id
        return None

    def keep_only(self, warrior_ids: Collection[int]) -> None:
        for warrior_id in self._genomes.keys() - warrior_ids:
            del self._genomes[warrior_id]
            self._fingerprints.pop(warrior_id, None)

    def _fetch(self, warrior_id: int) -> Genome | None:
        try:
            load_file = self._client.load_file(warrior_id)
            return Genome.of(mars.assemble(load_file, replace(self.rules, dialect="94")))
        except mars.AssemblyError:  # the rules changed since the standings were read
            return None
        except RefusedError as error:
            if error.is_passing:
                raise
            return None
