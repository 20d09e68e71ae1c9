# CSV in and out, for the file command.
#
# A cell is quoted if a quote opens it and another closes it, spaces aside, right before a separator
# or a line end. Any other quote is an ordinary character. The usual parsers, Arrow's among them,
# let a stray quote run on over the rows below.

cdef struct SplitRow:
    int32_t cells, end, lines  # the cells, bytes and lines up to this row's end
    int32_t is_filled, has_open_quote


cdef inline const char *past_spaces(const char *at) noexcept nogil:
    while at[0] == c" ":
        at += 1
    return at


cdef inline char *append_text(char *out, const char *at, const char *end) noexcept nogil:
    return <char *>memcpy(out, at, end - at) + (end - at)


cdef const char *closing_quote(const char *at, const char *end, char separator) noexcept nogil:
    """Return the quote that closes a cell whose text begins at `at`; or NULL, or else `end`."""
    while (at := <const char *>memchr(at, c'"', end - at)) != NULL:
        if at[1] != c'"':
            return at if past_spaces(at + 1)[0] in (separator, c"\r", c"\n") else NULL
        at += 2
    return end


cdef inline bint is_visible(const char *at, const char *end) noexcept nogil:
    """Tell whether a text has more than control characters and spaces, no-break ones included."""
    while at < end and (<uint8_t>at[0] <= 32 or <uint8_t>at[0] in (0xC2, 0xA0)):
        at += 1
    return at < end


def split_cells(const uint8_t[::1] data, char separator, Py_ssize_t most, bint is_last):
    """Cut whole lines into cells, for at most so many rows. A line feed as separator cuts lines.

    Unless the data is the last, it stops before a row whose quote may yet be closed. Returns the
    cells' text, where each cell ends in it (int32), and SplitRows. The last two begin with zeros.
    """
    cdef Py_ssize_t size = len(data), count = 0
    if not (0 < size < 2**31 and 0 < most < 2**31) or data[size - 1] not in b"\r\n":
        raise ValueError("the data must be whole lines, of less than 2 GB")
    text = PyBytes_FromStringAndSize(NULL, size)
    end_table = PyBytes_FromStringAndSize(NULL, 4 * (size + 1))
    row_table = PyBytes_FromStringAndSize(NULL, sizeof(SplitRow) * (most + 1))
    cdef char *first = PyBytes_AS_STRING(text)
    cdef int32_t *ends = <int32_t *>PyBytes_AS_STRING(end_table)
    cdef SplitRow *rows = <SplitRow *>PyBytes_AS_STRING(row_table)
    cdef SplitRow row = SplitRow(0, 0, 0, False, False)
    cdef const char *at = <const char *>&data[0]
    cdef const char *end = at + size
    cdef char *out = first
    cdef char[5] specials = [separator, c'"', c"\r", c"\n", 0]  # strcspn stops at a NUL too

    rows[0], ends[0] = row, 0
    with nogil:
        while at < end and count < most:
            cell, opening, closing = out, past_spaces(at), end
            if opening[0] == c'"' and separator != c"\n":
                closing = closing_quote(opening + 1, end, separator)
                if closing == end and not is_last:
                    break
            if closing == NULL or closing == end:
                stop = at + strcspn(at, specials)
                while stop[0] in (0, c'"'):
                    stop += 1 + strcspn(stop + 1, specials)
                if opening[0] == c'"' and not memchr(opening + 1, c'"', stop - opening):
                    row.has_open_quote = True
                out = append_text(out, at, stop)
            else:
                stop = opening + 1 + strcspn(opening + 1, specials)
                out = append_text(out, opening + 1, stop)
                while stop < closing:
                    row.lines += stop[0] == c"\n" or (stop[0] == c"\r" and stop[1] != c"\n")
                    out = append_text(out, stop, stop + 1)
                    stop += 2 if stop[0] == c'"' else 1
                stop = past_spaces(closing + 1)
            row.is_filled |= is_visible(cell, out)
            row.cells += 1
            ends[row.cells] = <int32_t>(out - first)
            at = stop + (2 if stop[0] == c"\r" and stop + 1 < end and stop[1] == c"\n" else 1)
            if stop[0] in b"\r\n":
                row.end = <int32_t>(size - (end - at))
                row.lines += 1
                count += 1
                rows[count] = row
                row.is_filled = row.has_open_quote = False
    return text, end_table[:4 * rows[count].cells + 4], row_table[:sizeof(SplitRow) * (count + 1)]


cdef inline bint has_sign(const char *at, const char *end) noexcept nogil:
    """Tell a cell that may be a formula. A full-width sign begins with 0xEF."""
    while at < end and at[0] in b" \t\r\n":
        at += 1
    if at < end and at[0] in b"+-":  # most of these are plain numbers
        at += 1
        while at < end and at[0] in b"0123456789.,":
            at += 1
        return at < end
    return at < end and (at[0] in b"=@" or <uint8_t>at[0] == 0xEF)


cdef char *append_cell(char *out, kf_cell cell, bint is_guarded, char *specials) noexcept nogil:
    """Write a cell, perhaps behind an apostrophe, and in quotes if it needs them."""
    cdef const char *text = text_of(cell)
    out[0] = c"'"
    cdef char *end = append_text(out + is_guarded, text, text + cell.tag)
    end[0] = 0
    if out + strcspn(out, specials) == end:
        return end
    out[0], out[1] = c'"', c"'"
    out += 1 + is_guarded
    for at in range(cell.tag):
        out[0], out[1] = text[at], c'"'
        out += 2 if text[at] == c'"' else 1
    out[0] = c'"'
    return out + 1


def join_cells(list columns, char separator, is_formula):
    """Return Arrow columns of text, all of one height, as lines; and how many formulas they had."""
    cdef Py_ssize_t row, column, width = len(columns), height = len(columns[0])
    cdef Py_ssize_t size = 0, formulas = 0
    table = PyBytes_FromStringAndSize(NULL, width * height * sizeof(kf_cell))
    cdef kf_cell *cells = <kf_cell *>PyBytes_AS_STRING(table)
    for column in range(width):
        (<ArrowChunk>chunks_of(columns[column])[0]).read(0, height, NULL, cells + column * height)
    for row in range(width * height):
        size += 2 * max(cells[row].tag, 0) + 4
    lines = PyBytes_FromStringAndSize(NULL, size)
    cdef char *out = PyBytes_AS_STRING(lines)
    cdef char[5] specials = [separator, c'"', c"\r", c"\n", 0]
    cdef bint is_guarded
    with nogil:
        for row in range(height):
            for column in range(width):
                cell, is_guarded = cells[column * height + row], False
                if cell.tag > 0:
                    if is_formula is not None and has_sign(text_of(cell), text_of(cell) + cell.tag):
                        with gil:
                            is_guarded = bool(is_formula((<char *>cell.bits)[:cell.tag].decode()))
                    formulas += is_guarded
                    out = append_cell(out, cell, is_guarded, specials)
                out[0] = separator if column + 1 < width else c"\n"
                out += 1
    return memoryview(lines)[:out - PyBytes_AS_STRING(lines)], formulas
