"""Draw random names, such as Amber Otter, under which students appear to each other."""

import random
from collections.abc import Collection, Iterator
from itertools import count, product

QUALITIES = """
    Amber Arctic Azure Bold Brisk Bronze Calm Cedar Clever Cobalt Copper Coral Cosmic Crimson Daring Dusky
    Eager Electric Emerald Fleet Frosty Gentle Golden Granite Hardy Hidden Indigo Iron Ivory Jade Jolly Keen
    Lively Lucky Lunar Maple Mellow Merry Misty Nimble Noble Olive Opal Patient Polar Quiet Rapid Ruby
    Scarlet Silent Silver Solar Steady Stormy Sunny Swift Velvet Violet Wild Wise
"""
ANIMALS = """
    Albatross Alpaca Badger Beaver Bison Caribou Cheetah Condor Coyote Crane Cricket Dolphin Dragonfly Eagle
    Falcon Ferret Finch Firefly Fox Gazelle Gecko Hare Hawk Hedgehog Heron Ibex Ibis Jaguar Kestrel Kiwi
    Koala Lark Leopard Lynx Magpie Mantis Marmot Marten Meerkat Moose Narwhal Newt Ocelot Octopus Orca Osprey
    Otter Owl Panda Pelican Penguin Puffin Puma Raven Robin Salmon Sparrow Stork Tiger Wren
"""


def unused_pseudonyms(taken: Collection[str]) -> Iterator[str]:
    """The free names in random order. When they run out, they come again with a number."""
    names = [" ".join(pair) for pair in product(QUALITIES.split(), ANIMALS.split())]
    random.SystemRandom().shuffle(names)
    numbered = (name if turn == 1 else f"{name} {turn}" for turn in count(1) for name in names)
    return (name for name in numbered if name not in taken)
