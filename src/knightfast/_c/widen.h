/* Distances as floats, with NaN for every code. Each kernel compiles this for its own TARGET. */

static TARGET void widen(const int8_t *restrict codes, size_t count, float *restrict distances) {
    const uint32_t nan = 0x7fc00000;
    for (size_t at = 0; at < count; at++) {
        /* By the bits, since compilers do not vectorise a choice between floats. */
        const float moves = codes[at];
        const uint32_t missing = 0 - (uint32_t)(codes[at] < 0);
        uint32_t bits;
        memcpy(&bits, &moves, sizeof bits);
        bits = (bits & ~missing) | (nan & missing);
        memcpy(distances + at, &bits, sizeof bits);
    }
}
