/* The ordinary knight's distance without blockers, in constant time. Loops inline it. */
#pragma once
#include "grid/grid.h"

/* Edges and corners lengthen a route only if its ends are at most this far apart both ways. */
enum { KF_GRID_NEAR = 3 };

static int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }
static int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

/* The first of the eight lines around two near ones, moved onto a board with `side` lines. */
static int64_t window_start(int64_t a, int64_t b, int64_t side) {
    const int64_t first = smaller(a, b) - 2;
    return side ? larger(smaller(first, side - 8), 0) : first;
}

/* The squares of an 8 by 8 window that lie on the board. */
static uint64_t window_squares(const kf_grid *grid) {
    if (!grid->width) return UINT64_MAX;
    const uint64_t row = 0xffu >> (8 - smaller(grid->width, 8));
    return row * UINT64_C(0x0101010101010101) >> 8 * (8 - smaller(grid->height, 8));
}

/* A route between near squares stays near them, so it is a question for the chess board. */
static int near_distance(const kf_grid *grid, kf_point start, kf_point end) {
    const int64_t left = window_start(start.x, end.x, grid->width);
    const int64_t bottom = window_start(start.y, end.y, grid->height);
    return kf_distance((int)((start.y - bottom) * 8 + start.x - left),
                       (int)((end.y - bottom) * 8 + end.x - left), ~window_squares(grid));
}

static inline int64_t kf_grid_empty_distance(const kf_grid *grid, kf_point start, kf_point end) {
    const int64_t dx = larger(end.x - start.x, start.x - end.x);
    const int64_t dy = larger(end.y - start.y, start.y - end.y);
    const int64_t along = larger(dx, dy), across = smaller(dx, dy);
    const int64_t narrow_side = smaller(grid->width, grid->height);

    if (along <= KF_GRID_NEAR) return near_distance(grid, start, end);
    if (narrow_side == 1) return KF_UNREACHABLE;
    /* On two lines, every move goes two along and changes line. */
    if (narrow_side == 2) return along % 4 == 2 * across ? along / 2 : KF_UNREACHABLE;
    /* A move gains at most 2 one way and 3 in all, and it changes the colour of the square. */
    const int64_t least = larger((along + 1) >> 1, (int64_t)((uint64_t)(along + across + 2) / 3));
    return least + ((least + along + across) & 1);
}
