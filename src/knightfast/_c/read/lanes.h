/* The vector reader of a FEN's board field. A word of a vector holds the eight bytes at the start
 * of one rank of one FEN, so a running sum of the letters' widths gives each its file. There is no
 * branch on the text, and no pext, which is slow or absent on many CPUs. */

enum { WORDS = LANES / 8, SHORTEST_FEN = 15 };

/* The ranks of a chunk of FENs, from the eighth down to the one that has been read last. */
typedef struct {
    uint64_t text[KF_PLACEMENTS_AT_ONCE];   /* of the next rank */
    uint64_t length[KF_PLACEMENTS_AT_ONCE]; /* of the last */
    uint64_t masks[4][KF_PLACEMENTS_AT_ONCE];
    uint64_t odd[KF_PLACEMENTS_AT_ONCE]; /* not zero once anything is out of the ordinary */
} placements;

/* The six letters differ in their low four bits, once bit 4 has been folded into bit 3. */
#define FOLDED(letter) (((letter) ^ ((letter) >> 1 & 8)) & 15)
#define BY_LETTER(pawn, knight, bishop, rook, queen, king)                                         \
    {[FOLDED('P')] = pawn, [FOLDED('N')] = knight, [FOLDED('B')] = bishop,                         \
     [FOLDED('R')] = rook, [FOLDED('Q')] = queen,  [FOLDED('K')] = king}

INLINE vec moved_up(vec bytes, int places) { return (vec)((words)bytes << 8 * places); }

INLINE void append_rank(uint64_t *masks, vec bits) {
    store(masks, (vec)((words)load(masks) << 8 | sum_bytes(bits)));
}

INLINE void read_ranks(placements *chunk, size_t row) {
    static const uint8_t letters[16] = BY_LETTER('P', 'N', 'B', 'R', 'Q', 'K');
    static const uint8_t kind_bits[3][16] = {BY_LETTER(0xff, 0, 0xff, 0, 0xff, 0),
                                             BY_LETTER(0, 0xff, 0xff, 0, 0, 0xff),
                                             BY_LETTER(0, 0, 0, 0xff, 0xff, 0xff)};
    static const uint8_t file_bit[16] = TABLE(FILE_BIT);
    const vec text = load(chunk->text + row), upper = text & 0xdf, letter = FOLDED(upper);
    const vec is_piece = equal(look_up(letters, letter), upper) & ~is_zero(upper);
    const vec is_digit = is_zero((text - '1') & 0xf8);
    const vec width = (is_piece & 1) | (is_digit & text & 15);

    vec after = width + moved_up(width, 1);
    after += moved_up(after, 2);
    after += moved_up(after, 4);
    const vec file = after - width, in_rank = is_zero(file & 0xf8);
    const vec odd = is_zero(width) | ((after - 1) & 0xf8) | (is_digit & moved_up(is_digit, 1));
    const vec bit = look_up(file_bit, file & 7) & in_rank & is_piece;

    EACH(index, 3) append_rank(chunk->masks[index] + row, bit & look_up(kind_bits[index], letter));
    append_rank(chunk->masks[3] + row, bit & equal(text, upper));
    store(chunk->odd + row, load(chunk->odd + row) | (odd & in_rank));
    store(chunk->length + row, (vec)sum_bytes(in_rank & 1));
}

TARGET static void read_placements(const kf_cell *fens, size_t rows, kf_board *boards,
                                   uint8_t *lengths) {
    static const char no_fen[SHORTEST_FEN];
    const char *last_word[KF_PLACEMENTS_AT_ONCE];
    int64_t place[KF_PLACEMENTS_AT_ONCE]; /* of the rank's first byte, from `last_word` */
    placements chunk;
    memset(&chunk, 0, sizeof chunk);

    for (size_t row = 0; row < rows; row++) {
        const bool fits = fens[row].tag >= SHORTEST_FEN && fens[row].tag <= KF_MAX_TEXT;
        const kf_text fen = fits ? kf_text_of(fens[row]) : (kf_text){no_fen, no_fen + SHORTEST_FEN};
        last_word[row] = fen.upto - 8;
        place[row] = fen.from - last_word[row];
        memcpy(chunk.text + row, fen.from, 8);
    }
    for (int rank = 8;; rank--) {
        for (size_t row = 0; row < rows; row += WORDS) read_ranks(&chunk, row);
        if (rank == 1) break;
        for (size_t row = 0; row < rows; row++) {
            /* No read passes the end: there the last word is taken, and shifted down. */
            const int64_t slash = place[row] + (int64_t)chunk.length[row];
            const int64_t next = slash < 7 ? slash + 1 : 7, from = next < 0 ? next : 0;
            uint64_t text;
            memcpy(&text, last_word[row] + from, 8);
            chunk.text[row] = text >> 8 * (next - from);
            chunk.odd[row] |= (uint64_t)(last_word[row][next - 1] ^ '/') | (slash >= 7);
            place[row] = next;
        }
    }
    for (size_t row = 0; row < rows; row++) {
        const int64_t upto = place[row] + (int64_t)chunk.length[row];
        const char next = upto < 8 ? last_word[row][upto] : ' ';
        lengths[row] = chunk.odd[row] || next != ' ' ? 0 : (uint8_t)(upto + fens[row].tag - 8);
        EACH(bit, 3) boards[row].kind[bit] = chunk.masks[bit][row];
        boards[row].white = chunk.masks[3][row];
    }
}
