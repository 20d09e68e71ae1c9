/* Boards of any size, for any leaper. A tile is a bitboard of 8 by 8 of their squares. Tiles are
 * numbered row by row. */
#pragma once

#include <math.h>
#include <stddef.h>

#include "knightfast.h"

#define KF_GRID_UNFINISHED (-2)

typedef struct {
    int64_t x, y;
} kf_point;

typedef struct {
    int64_t width, height; /* 0 on the board without edges */
    int move_count;
    kf_point moves[8]; /* all different, and by y and then x: so they land in square order */
} kf_grid;

static inline int kf_grid_holds(const kf_grid *grid, kf_point square) {
    return !grid->width || ((uint64_t)square.x < (uint64_t)grid->width &&
                            (uint64_t)square.y < (uint64_t)grid->height);
}

/* An array of distances: int32 or int64 with -1 for none, or double with NaN. */
typedef struct {
    void *data;
    int is_wide, is_float;
} kf_grid_numbers;

static inline void kf_grid_store(kf_grid_numbers to, size_t index, int64_t moves) {
    if (to.is_float)
        ((double *)to.data)[index] = moves < 0 ? NAN : (double)moves;
    else if (to.is_wide)
        ((int64_t *)to.data)[index] = moves;
    else
        ((int32_t *)to.data)[index] = (int32_t)moves;
}

size_t kf_grid_tile_count(const kf_grid *grid);

/* Writes each tile's open squares, whose layout stored pickles depend on. `blocked` has a bit for
 * each square, row by row and lowest first, and then one byte that is ignored. */
void kf_grid_open_tiles(const kf_grid *grid, const char *blocked, uint64_t *open);

/* A breadth-first search that can be paused, on a board of at most 2**28 squares. */
typedef struct kf_grid_search kf_grid_search;

/* Returns NULL if memory is short. Release the search with free(). `map` has no data, or is indexed
 * [y][x] and gets the distance of each square that is reached. */
kf_grid_search *kf_grid_begin(const kf_grid *grid, const uint64_t *open, kf_point start,
                              kf_grid_numbers map);

/* Searches on for a few milliseconds, and returns the distance of `end`, KF_UNREACHABLE or
 * KF_GRID_UNFINISHED. Without an end it covers the board. Several ends need a map of int32. */
int32_t kf_grid_advance(kf_grid_search *search, const kf_point *end);

/* The same for the route from a square to the search's start. */
int32_t kf_grid_advance_back(kf_grid_search *search, const kf_point *square);

/* Whether a neighbour of a square `moves` + 1 moves away is `moves` away. Not with a map. */
int kf_grid_is_nearer(const kf_grid_search *search, kf_point neighbour, int64_t moves);
