# The best order in which to visit some stops: Held and Karp's dynamic programme.

cdef enum:
    MOST = 20
    FAR = 0x3fff  # beyond any walk, yet a leg can be added to it in a short

MAX_STOPS = MOST


def best_order(list first_legs, list legs):
    """Return the stops' indices in the order of a shortest walk.

    first_legs[i] is the distance from the start to stop i, and legs[i][j] that from i to j.
    """
    cdef int stops = len(first_legs)
    if stops > MOST:  # the caller words the error; this guards the arrays
        raise ValueError(f"at most {MOST} stops can be ordered")

    cdef short leg[MOST + 1][MOST]  # the last row is the start's
    cdef int here, there
    for here, row in enumerate([*legs, first_legs]):
        for there in range(stops):
            leg[here][there] = row[there]

    # rest[todo * stops + s]: the fewest moves that begin on s and land on all of the set `todo`.
    memory = bytearray(sizeof(short) * (stops << stops))
    cdef short *rest = <short *><char *>memory
    with nogil:
        fill(rest, leg, stops)
    order, here, todo = [], stops, (1 << stops) - 1
    while todo:
        costs = [leg[here][there] + rest[todo * stops + there] for there in range(stops)]
        here = costs.index(min(costs))
        order.append(here)
        todo ^= 1 << here
    return order


cdef void fill(short *rest, short[MOST + 1][MOST] leg, int stops) noexcept nogil:
    cdef uint32_t todo, others
    cdef int here, there
    cdef short best
    for todo in range(<uint32_t>1 << stops):
        for here in range(stops):
            others = todo & ~(<uint32_t>1 << here)
            best = 0 if todo == <uint32_t>1 << here else FAR
            if others != todo:  # `here` is in the set
                for there in range(stops):
                    best = min(best, <short>(leg[here][there] + rest[others * stops + there]))
            rest[todo * stops + here] = best
