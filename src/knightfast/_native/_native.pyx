# cython: binding=False, embedsignature=True, embedsignature.format=clinic
"""The private extension: Python objects and Arrow in, the C library's stages, buffers out.

Its files share one namespace. It loads NumPy only when a column is asked about.
"""

include "library.pxi"
include "arrays.pxi"
include "objects.pxi"
include "board.pxi"
include "columns.pxi"
include "arrow.pxi"
include "job.pxi"
include "route_jobs.pxi"
include "board_jobs.pxi"
include "position_jobs.pxi"
include "delimited.pxi"
include "tour.pxi"
include "grid.pxi"
include "games.pxi"
include "tags.pxi"
include "expand.pxi"
