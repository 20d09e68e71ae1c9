"""The right answers, by coordinates and a queue, so as to share no bit trick with the product."""

from collections import deque

NAMES = [file + rank for rank in "12345678" for file in "abcdefgh"]

NEIGHBOURS = [
    [
        other
        for other in range(64)
        if {abs(other % 8 - square % 8), abs(other // 8 - square // 8)} == {1, 2}
    ]
    for square in range(64)
]


def squares_of(mask):
    return {square for square in range(64) if mask >> square & 1}


def mask_of(squares):
    return sum(2**square for square in set(squares))


def names(path):
    return [NAMES[square] for square in path]


class Search:
    """Routes from `starts` that keep off `blocked`, but may end on `landings`."""

    def __init__(self, starts, blocked=(), landings=()):
        self.distances = dict.fromkeys(starts, 0)
        self.parents = {start: [] for start in starts}
        queue = deque(self.distances)
        while queue:
            square = queue.popleft()
            for other in NEIGHBOURS[square]:
                if other not in self.distances and (other not in blocked or other in landings):
                    self.distances[other] = self.distances[square] + 1
                    self.parents[other] = []
                    if other not in blocked:
                        queue.append(other)
                if self.distances.get(other) == self.distances[square] + 1:
                    self.parents[other].append(square)

    def distance(self, ends):
        return min((self.distances[end] for end in ends if end in self.distances), default=-1)

    def paths(self, ends):
        least = self.distance(ends)
        nearest = [end for end in ends if self.distances.get(end) == least]
        return [path for end in nearest for path in self._paths_to(end)]

    def path(self, ends):
        """The path that is least when read backwards, or an empty one."""
        return min(self.paths(ends), key=lambda path: path[::-1], default=[])

    def _paths_to(self, end):
        if not self.parents[end]:
            return [[end]]
        return [[*path, end] for parent in self.parents[end] for path in self._paths_to(parent)]


def search(start, blocked=0, open_end=False):
    """A search from one square, with a mask for the blockers."""
    closed = squares_of(blocked)
    return Search([start], closed, closed if open_end else ())
