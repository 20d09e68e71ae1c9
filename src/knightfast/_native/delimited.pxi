# CSV in and out, for the file command.
#
# A cell is quoted if a quote opens it and another closes it, spaces aside, right before a separator
# or a line end. Any other quote is an ordinary character. The usual parsers, Arrow's among them,
# let a stray quote run on over the rows below.

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.string cimport memchr, strcspn


cdef struct SplitRow:
    int32_t cells, end, lines  # the cells, bytes and lines up to this row's end
    int32_t is_filled, has_open_quote


cdef inline const char *past_spaces(const char *at) noexcept nogil:
    while at[0] == c" ":
        at += 1
    return at


cdef inline const char *next_stop(const char *at, char stop) noexcept nogil:
    """Return the next line end or `stop`."""
    cdef char[4] stops = [c"\n", c"\r", stop, 0]
    at += strcspn(at, stops)
    while at[0] == 0:
        at += 1 + strcspn(at + 1, stops)
    return at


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
    cdef Py_ssize_t size = len(data), count = 0, length = 0
    if not 0 < size < 2**31 or data[size - 1] not in b"\r\n":
        raise ValueError("the data must be whole lines, of less than 2 GB")
    cdef const char *start = <const char *>&data[0]
    cdef const char *end = start + size
    cdef const char *at = start
    cdef const char *closing
    cdef const char *stop
    cdef Buffer scratch = Buffer(NULL, 0)
    most = max(min(most, size), 0)
    cdef SplitRow *rows = <SplitRow *>reserve(&scratch, (most + 2) * sizeof(SplitRow) + 5 * size)
    cdef int32_t *cell_ends = <int32_t *>(rows + most + 1)
    cdef char *text = <char *>(cell_ends + size + 1)
    cdef SplitRow row = SplitRow(0, 0, 0, False, False)

    rows[0], cell_ends[0] = row, 0
    with nogil:
        while at < end and count < most:
            stop, closing = past_spaces(at), NULL
            if stop[0] == c'"' and separator != c"\n":
                closing = closing_quote(stop + 1, end, separator)
                if closing == end and not is_last:
                    break
            if closing == NULL or closing == end:
                closing = next_stop(at, separator)
                row.has_open_quote |= stop[0] == c'"' and not memchr(stop + 1, c'"', closing - stop)
                memcpy(text + length, at, closing - at)
                length, at = length + (closing - at), closing
            else:
                at = stop + 1
                while at < closing:
                    stop = min(next_stop(at, c'"') + 1, closing)
                    memcpy(text + length, at, stop - at)
                    length, at = length + (stop - at), stop - 1
                    row.lines += at[0] == c"\n" or (at[0] == c"\r" and at[1] != c"\n")
                    at += 1 + (at[0] == c'"')
                at = past_spaces(closing + 1)
            row.cells += 1
            cell_ends[row.cells] = <int32_t>length
            at += 1 + (at[0] == c"\r" and at + 1 < end and at[1] == c"\n")
            if (at - 1)[0] in b"\r\n":
                row.end, row.lines = <int32_t>(at - start), row.lines + 1
                row.is_filled = is_visible(text + cell_ends[rows[count].cells], text + length)
                count += 1
                rows[count], row.has_open_quote = row, False
    try:
        ends = (<char *>cell_ends)[:4 * (rows[count].cells + 1)]
        return text[:length], ends, (<char *>rows)[:sizeof(SplitRow) * (count + 1)]
    finally:
        release(&scratch)


cdef char *write_quoted(char *out, kf_cell cell) noexcept nogil:
    out[0], out = c'"', out + 1
    cdef Py_ssize_t at
    for at in range(cell.tag):
        out[0], out[1] = text_of(cell)[at], c'"'
        out += 1 + (out[0] == c'"')
    out[0] = c'"'
    return out + 1


def join_cells(cells, Py_ssize_t height, char separator):
    """Return the lines of a table, given as one Arrow array of text, column after column."""
    cdef ArrowChunk table = chunks_of(cells)[0]
    cdef Py_ssize_t row, place, plain, count = table.array.length
    if table.layout != OFFSETS or not 0 < height <= count or count % height:
        raise ValueError("the columns must be text, not all null, and of one height")
    cdef kf_cell cell = table.text_at(count - 1)
    cdef Py_ssize_t size = cell.bits + cell.tag - table.text_at(0).bits
    lines = PyBytes_FromStringAndSize(NULL, 2 * size + 3 * count)
    cdef char *out = PyBytes_AS_STRING(lines)
    cdef char[5] specials = [separator, c'"', c"\r", c"\n", 0]

    with nogil:
        for row in range(height):
            place = row
            while place < count:
                if not table.is_null(place):
                    cell = table.text_at(place)
                    memcpy(out, text_of(cell), cell.tag)
                    out[cell.tag] = 0  # a NUL in the text stops the search too, and gets quotes
                    plain = strcspn(out, specials)
                    out = out + plain if plain == cell.tag else write_quoted(out, cell)
                out[0], out, place = separator, out + 1, place + height
            (out - 1)[0] = c"\n"
    return memoryview(lines)[:out - PyBytes_AS_STRING(lines)]
