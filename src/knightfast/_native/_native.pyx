"""The private extension: Python objects and Arrow in, the C library's stages, buffers out.

Its files share one namespace. It loads NumPy only when a column is asked about.
"""

include "tour.pxi"
