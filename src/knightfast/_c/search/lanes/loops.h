/* Makes a kernel out of the primitives that vector.h asks for. */
#include "board.h"
#include "columns.h"

#include "distance.h"
#include "empty.h"

#include "count.h"
#include "map.h"

#include "../../read/lanes.h"
#include "../../read/skim.h"
#include "../../widen.h"

#define KF_INTERNAL_LANES words
#define KF_INTERNAL_INLINE INLINE
#define KF_INTERNAL_IN_ANY_LANE(flag) any((vec)(flag))
typedef words loose_masks __attribute__((aligned(8), may_alias));
#include "../../rules/lanes.h"

const kf_kernel KERNEL = {NAME,
                          LANES,
                          {empty_distance, distance, mask_distance, count_paths, distance_map},
                          read_placements,
                          skim,
                          count_lines,
                          screen,
                          measure,
                          judge,
                          survey,
                          widen};
