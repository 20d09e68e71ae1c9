"""What `make demo` shows: a route, a colour, a game, journeys and a million questions."""

import time
from collections import Counter
from pathlib import Path

import numpy as np

import knightfast as kf
from knightfast import batch, games, pure

ROWS, SAMPLE = 1_000_000, 20_000
GAMES = Path(__file__).with_name("games.pgn")

route = kf.path("g2", "a8") or []
print(f"g2 to a8: {len(route) - 1} ({' → '.join(route)})")
print(f"d3 is {kf.colour('d3')}")

chunk = next(games.read(GAMES, at=range(10, 24, 2)))
paths = batch.position_path(chunk.boards, "outpost", avoid="pawns")
print("A game, and White's shortest way to an outpost:")
for game, ply, move, path in zip(chunk.game, chunk.ply, chunk.moves(), paths, strict=True):
    if game == 1:
        way = " → ".join(batch.square_name(path[path >= 0])) or "none"
        print(f"  after {ply // 2:2}... {move}: {way}")

journeys = Counter[str]()
for chunk in games.read(GAMES):
    found = chunk.journeys()
    journeys.update(found.path[found.moves >= 2])
print("The commonest journeys of knights in the example games:")
for journey, count in journeys.most_common(3):
    print(f"  {count} times: {journey.replace(' ', ' → ')}")

generator = np.random.default_rng(281)
start, end = generator.integers(0, 64, (2, ROWS), np.uint8)
blocked = np.bitwise_and(*generator.integers(0, 2**64, (2, ROWS), np.uint64))
sample = list(zip(start.tolist(), end.tolist(), map(kf.Mask, blocked[:SAMPLE]), strict=False))

began = time.perf_counter()
moves = batch.distance(start, end, blocked=blocked)
compiled = (time.perf_counter() - began) / ROWS

began = time.perf_counter()
expected = [pure.distance(here, there, blocked=mask) for here, there, mask in sample]
python = (time.perf_counter() - began) / SAMPLE

assert [None if np.isnan(each) else each for each in moves[:SAMPLE].tolist()] == expected
longest = np.nanmax(moves)
print(f"{ROWS:,} questions, a quarter of the squares blocked: the longest has {longest:.0f} moves")
print(f"  batch.distance ({batch.kernel()}): {compiled * 1e9:.1f} ns each")
print(f"  pure.distance, on the first {SAMPLE:,}: {python * 1e9:,.0f} ns each")
print(f"  the same answers, {python / compiled:,.0f} times as fast")
