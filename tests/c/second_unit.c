/* A second translation unit, which includes the header twice and uses little of it. */
#include "knightfast.h"

#include "knightfast.h"

int distance_from_another_unit(int start, int end) { return kf_distance(start, end, 0); }
