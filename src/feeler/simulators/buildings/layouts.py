"""The kinds of building, and a random floor plan for each."""

from collections.abc import Callable

from numpy.random import Generator

from feeler.simulators.buildings.plan import Box, Layout


def _split_into_rooms(layout: Layout, box: Box, width: float, uses: list[str], rng: Generator) -> None:
    """Cut a block into rooms of about `width` metres, some far larger."""
    axis = int(box.size(1) > box.size(0))
    length, depth = box.size(axis), box.size(1 - axis)
    target = max(width * rng.uniform(0.75, 1.4), depth / 2.6, 1.8 + layout.wall)
    if length < 2 * target and min(length, depth) > 4.2 and rng.random() < 0.12:
        cut = box.low(axis) + layout.wall + rng.uniform(1.4, 2.2)
        closets, box = box.slab(axis, box.low(axis), cut), box.slab(axis, cut, box.high(axis))
        middle = closets.low(1 - axis) + depth * rng.uniform(0.4, 0.6)
        layout.add_room(closets.slab(1 - axis, closets.low(1 - axis), middle), "store")
        layout.add_room(closets.slab(1 - axis, middle, closets.high(1 - axis)), "store")
        layout.add_room(box, str(rng.choice(uses)))
        return
    if length < 2 * target or (length < 2.4 * depth and rng.random() < 0.15):
        if depth > 2.2 * target and rng.random() < 0.5:
            middle = box.low(axis) + length * rng.uniform(0.4, 0.6)
            layout.add_room(box.slab(axis, box.low(axis), middle), str(rng.choice(uses)))
            box = box.slab(axis, middle, box.high(axis))
        layout.add_room(box, str(rng.choice(uses)), join_last=rng.random() < 0.1)
        return
    cut = box.low(axis) + target
    layout.add_room(box.slab(axis, box.low(axis), cut), str(rng.choice(uses)))
    _split_into_rooms(layout, box.slab(axis, cut, box.high(axis)), width, uses, rng)


def _corridor_width(layout: Layout, rng: Generator) -> float:
    return layout.wall + rng.choice([rng.uniform(1.1, 2.0), rng.uniform(1.7, 2.8), rng.uniform(2.2, 3.8)])


def _office_block(layout: Layout, box: Box, axis: int, rng: Generator) -> None:
    """Run corridors along `axis` through a block, and fill what is left with rooms."""
    uses = ["office"] * 6 + ["meeting", "meeting", "store", "lobby"]
    across = 1 - axis
    width = _corridor_width(layout, rng)
    if box.size(across) < 6.5 + width or box.size(axis) < 5 or (box.size(axis) < 13 and rng.random() < 0.3):
        _split_into_rooms(layout, box, rng.uniform(2.6, 5.5), uses, rng)
        return
    start = rng.uniform(box.low(across) + 3, box.high(across) - 3 - width)
    layout.add_corridor(box.slab(across, start, start + width))
    for side in box.slab(across, box.low(across), start), box.slab(across, start + width, box.high(across)):
        if side.size(across) > 8.5 or rng.random() < 0.2:
            _office_block(layout, side, across, rng)
        else:
            _split_into_rooms(layout, side, rng.uniform(2.6, 5.5), uses, rng)


def _thin_wall(rng: Generator) -> float:
    return rng.uniform(0.08, 0.22) if rng.random() < 0.65 else rng.uniform(0.2, 0.5)


def offices(rng: Generator) -> Layout:
    layout = Layout(_thin_wall(rng), through_doors=rng.uniform(0.05, 0.6))
    depth = rng.uniform(11, 17) if rng.random() < 0.6 else rng.uniform(17, 28)
    _office_block(layout, Box(0, 0, rng.uniform(20, 42), depth), 0, rng)
    return layout


def concourse(rng: Generator) -> Layout:
    """A long, wide corridor with few doors, and narrower ones leading off it."""
    layout = Layout(_thin_wall(rng))
    length, width = rng.uniform(32, 55), rng.uniform(3.0, 5.5)
    south = rng.uniform(3, 11)
    layout.add_corridor(Box(0, south, length, south + width))
    for side in Box(0, 0, length, south), Box(0, south + width, length, south + width + rng.uniform(3, 11)):
        style = rng.random()
        if style < 0.4:
            uses = ["meeting", "canteen", "office", "lobby"]
            _split_into_rooms(layout, side, rng.uniform(5, 12), uses, rng)
        elif style < 0.8 or side.y0 == 0:
            _office_block(layout, side, 1, rng)
    return layout


def ring(rng: Generator) -> Layout:
    """A corridor around a core, with rooms or a bare outer wall on each side."""
    layout = Layout(_thin_wall(rng))
    box = Box(0, 0, rng.uniform(22, 34), rng.uniform(20, 28))
    for corridor in (False, True):
        for axis, at_low_end in (1, True), (1, False), (0, True), (0, False):
            if not corridor and rng.random() < 0.2:
                continue
            depth = _corridor_width(layout, rng) if corridor else rng.uniform(3, 5.2)
            cut = box.low(axis) + depth if at_low_end else box.high(axis) - depth
            low, high = box.slab(axis, box.low(axis), cut), box.slab(axis, cut, box.high(axis))
            strip, box = (low, high) if at_low_end else (high, low)
            if corridor:
                layout.add_corridor(strip)
            else:
                _split_into_rooms(layout, strip, rng.uniform(2.8, 5), ["office"] * 6 + ["lobby"], rng)
    if min(box.size(0), box.size(1)) > 2.5 and rng.random() < 0.8:
        _office_block(layout, box, int(rng.integers(2)), rng)
    return layout


def halls(rng: Generator) -> Layout:
    """Chains of large rooms behind thick walls, as in a museum or a school."""
    layout = Layout(rng.uniform(0.2, 0.85), through_doors=0.85)
    length, y = rng.uniform(25, 45), 0.0
    uses = [["gallery"], ["gallery", "gallery", "meeting", "office"]][rng.integers(2)]
    for row in range(2):
        depth = rng.uniform(4.5, 10)
        _split_into_rooms(layout, Box(0, y, length, y + depth), rng.uniform(5, 11), uses, rng)
        y += depth
        if row == 0 and rng.random() < 0.6:
            width = _corridor_width(layout, rng)
            layout.add_corridor(Box(0, y, length, y + width))
            y += width
    return layout


def _hall_with_wing(rng: Generator, use: str, length: float, depth: float) -> Layout:
    layout = Layout(_thin_wall(rng))
    layout.add_room(Box(0, 0, length, depth), use)
    start = rng.uniform(0, max(0.1, depth - 12))
    wing = Box(length, start, length + rng.uniform(8, 18), start + rng.uniform(10, 15))
    _office_block(layout, wing, 0, rng)
    return layout


def open_plan(rng: Generator) -> Layout:
    use = str(rng.choice(["office", "cubicles", "canteen", "canteen", "lobby", "gallery", "store"]))
    return _hall_with_wing(rng, use, rng.uniform(9, 24), rng.uniform(6.5, 18))


def warehouse(rng: Generator) -> Layout:
    return _hall_with_wing(rng, "racks", rng.uniform(18, 30), rng.uniform(12, 22))


def home(rng: Generator) -> Layout:
    """A living room, and a narrow hall between small rooms."""
    layout = Layout(rng.uniform(0.08, 0.25), through_doors=0.2)
    living, hall = rng.uniform(3.5, 6), rng.uniform(4, 9)
    south = rng.uniform(2.6, 4.5)
    north = south + layout.wall + rng.uniform(0.9, 1.6)
    depth = north + (rng.uniform(2.4, 4.5) if rng.random() < 0.8 else 0.0)
    _split_into_rooms(layout, Box(0, 0, living, depth), 4.5, ["home"], rng)
    layout.add_corridor(Box(living, south, living + hall, north))
    _split_into_rooms(layout, Box(living, 0, living + hall, south), 2.7, ["home"], rng)
    if depth > north:
        _split_into_rooms(layout, Box(living, north, living + hall, depth), 2.7, ["home"], rng)
    if rng.random() < 0.5:
        layout.add_room(Box(living + hall, 0, living + hall + rng.uniform(3, 4.5), depth), "home")
    return layout


LAYOUTS: dict[str, tuple[Callable[[Generator], Layout], float]] = {
    "offices": (offices, 0.3),
    "ring": (ring, 0.17),
    "halls": (halls, 0.14),
    "open-plan": (open_plan, 0.12),
    "home": (home, 0.13),
    "warehouse": (warehouse, 0.05),
    "concourse": (concourse, 0.09),
}
"""Each kind of building, and its share of a random draw."""
