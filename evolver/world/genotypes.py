"""Keep each distinct living genome in a slot of the simulator's roster. Start at Genotypes."""

from random import Random

import numpy as np

from evolver.genome import Genome
from evolver.genome.gene_pool import GenePool
from evolver.genome.lineage import Lineage
from evolver.genome.operators import mutate
from evolver.world.behaviour import Observer, offspring_of, rough_style_of
from evolver.world.grid import FAITHFUL, MISCOPIED, NONE, TRAITS, Records
from mars import Rules
from mars.batch import Roster


class Genotypes:
    """With `self_copying`, a child is what its parent's code writes, and not the parent's genome."""

    def __init__(self, rules: Rules, cells: int, self_copying: bool, lineage: Lineage) -> None:
        slots = cells + cells // 4 + 1  # with spare slots, those of the extinct seldom need freeing
        self.roster = Roster(rules, np.zeros((slots, rules.max_length, 3), np.int8), [1] * slots, [0] * slots)
        self.traits: Records = np.zeros(slots, TRAITS)
        self.lineage = lineage
        self.genomes: dict[int, Genome] = {}
        self.pool = GenePool(rules)
        self._slots: dict[Genome, int] = {}
        self._children: dict[int, Genome] = {}
        self._free = list(range(slots))[::-1]
        self._observer = Observer(rules)
        self._self_copying = self_copying

    def add(self, genome: Genome, parents: tuple[int, ...], operator: str, tick: int) -> int:
        """The genome's slot, which it shares with any equal one."""
        if (slot := self._slots.get(genome)) is None:
            slot = self._free.pop()
            self.place(slot, genome, self.lineage.record(parents, operator, tick, 0))
        return slot

    def place(self, slot: int, genome: Genome, number: int) -> None:
        self.genomes[slot], self._slots[genome] = genome, slot
        roster, length = self.roster, len(genome.code)
        roster.code[slot, :length], roster.code[slot, length:] = genome.code, 0
        roster.lengths[slot], roster.starts[slot] = length, genome.start
        self.traits[slot] = (number, length, NONE, 0, 0, False)
        if self._self_copying:
            child, gestation = offspring_of(genome, self._observer.watch(genome)) or (Genome(()), 0)
            self._children[slot] = genome if child == genome else child
            self.traits[slot] = (number, length, NONE, gestation, len(child.code), child == genome)

    def assign_genotypes(self, creatures: Records, newborn: Records, tick: int, rng: Random) -> None:
        """The creatures in the cells `newborn` still have their parents' genotypes. Give them their own."""
        slots, novelties, numbers = creatures["genotype"], creatures["novelty"], self.traits["id"]
        for cell in newborn.tolist():
            if not self._free:
                self._free_extinct(creatures)
            parent = slots.item(cell)
            genome, operator = self._children.get(parent) or self.genomes[parent], "as_written"
            if novelties.item(cell) == MISCOPIED:
                genome, operator = mutate(genome, self.pool, rng)
            slots[cell], novelties[cell] = self.add(genome, (numbers.item(parent),), operator, tick), FAITHFUL

    def _free_extinct(self, creatures: Records) -> None:
        """Free the slots of the extinct."""
        for slot in self.genomes.keys() - set(creatures["genotype"].tolist()):
            del self._slots[self.genomes.pop(slot)]
            self._children.pop(slot, None)
        self.find_free_slots()
        self.lineage.drop_distant_ancestors(self.traits["id"][sorted(self.genomes)].tolist())

    def find_free_slots(self) -> None:
        self._free = [slot for slot in reversed(range(len(self.traits))) if slot not in self.genomes]

    def styles(self, slots: Records) -> Records:
        """A style is worked out when first asked about, so those of most short-lived mutants never are."""
        known = self.traits["style"]
        for slot in np.unique(slots[known[slots] == NONE]).tolist():
            known[slot] = rough_style_of(self.genomes[slot], self._observer.watch(self.genomes[slot]))
        return known[slots]
