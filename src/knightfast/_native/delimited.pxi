# The quotes of CSV, for the file command. _files/reading/quoting.py states the rule.

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize


cdef inline bint ends_cell(char byte, char separator) noexcept nogil:
    return (byte == separator) | (byte == c"\n") | (byte == c"\r")


cdef inline const char *past_spaces(const char *at) noexcept nogil:
    while at[0] == c" ":
        at += 1
    return at


cdef const char *closing_quote(const char *at, const char *end, char separator) noexcept nogil:
    """Return the quote that closes a cell whose text begins at `at`, or NULL."""
    while at < end:
        if at[0] == c'"' and at[1] != c'"':
            return at if ends_cell(past_spaces(at + 1)[0], separator) else NULL
        at += 1 + (at[0] == c'"')
    return NULL


def split_cells(bytes data not None, char separator):
    """Cut whole lines into cells, without their quotes.

    Returns the cells' text, and then as int32: where each cell ends in it, each row in the cells
    and each row in `data`; and the rows in which a quote is not closed. Ends begin with a 0.
    """
    if (data and not data.endswith((b"\r", b"\n"))) or len(data) >= 2**31:
        raise ValueError("the data must be whole lines, of less than 2 GB")
    cdef const char *at = data
    cdef const char *start = at
    cdef const char *end = at + len(data)
    cdef const char *opening
    cdef const char *closing
    cdef Py_ssize_t cells = 0, rows = 0, unclosed = 0, length = 0, quotes, room = len(data) + 1
    cdef Buffer scratch = Buffer(NULL, 0)
    cdef int32_t *cell_ends = <int32_t *>reserve(&scratch, room * (4 * sizeof(int32_t) + 1))
    cdef int32_t *row_cells = cell_ends + room
    cdef int32_t *row_ends = row_cells + room
    cdef int32_t *unclosed_rows = row_ends + room
    cdef char *text = <char *>(unclosed_rows + room)

    cell_ends[0] = row_cells[0] = row_ends[0] = 0
    with nogil:
        while at < end:
            opening, closing = past_spaces(at), NULL
            if opening[0] == c'"':
                closing = closing_quote(opening + 1, end, separator)
            if closing != NULL:
                at = opening + 1
                while at < closing:
                    text[length], length = at[0], length + 1
                    at += 1 + (at[0] == c'"')
                at = past_spaces(closing + 1)
            else:
                quotes = 0
                while not ends_cell(at[0], separator):
                    text[length], length, quotes = at[0], length + 1, quotes + (at[0] == c'"')
                    at += 1
                unclosed_rows[unclosed] = <int32_t>rows
                unclosed += quotes & (opening[0] == c'"')
            cells += 1
            cell_ends[cells] = <int32_t>length
            at += 1 + (at[0] == c"\r" and at[1] == c"\n")
            if (at - 1)[0] != separator:
                rows += 1
                row_cells[rows], row_ends[rows] = <int32_t>cells, <int32_t>(at - start)
    try:
        return (
            text[:length],
            (<char *>cell_ends)[:4 * (cells + 1)],
            (<char *>row_cells)[:4 * (rows + 1)],
            (<char *>row_ends)[:4 * (rows + 1)],
            (<char *>unclosed_rows)[:4 * unclosed],
        )
    finally:
        release(&scratch)


cdef char *write_cell(char *out, kf_cell cell, char separator) noexcept nogil:
    """Write a text, in quotes only if it needs them."""
    cdef const char *text = text_of(cell)
    cdef Py_ssize_t at
    cdef char is_special = False
    for at in range(cell.tag):
        out[at] = text[at]
        is_special |= ends_cell(text[at], separator) | (text[at] == c'"')
    if not is_special:
        return out + cell.tag
    out[0], out = c'"', out + 1
    for at in range(cell.tag):
        out[0], out[1] = text[at], c'"'
        out += 1 + (text[at] == c'"')
    out[0] = c'"'
    return out + 1


def join_cells(cells, Py_ssize_t height, char separator, openings=None):
    """Return the lines of a table: an Arrow array of text, column after column.

    Each of `openings` is a line end, and then the start of a row, which is copied as it is.
    """
    cdef ArrowChunk table = text_chunk(cells), starts = None
    cdef Py_ssize_t row, place, count = table.array.length
    cdef Py_ssize_t size = 2 * text_size(table) + 3 * count
    cdef kf_cell cell
    if openings is not None:
        starts = text_chunk(openings)
        size += text_size(starts)
    if height < 1 or count % height or (starts is not None and starts.array.length != height):
        raise ValueError("the columns must be of one height")
    lines = PyBytes_FromStringAndSize(NULL, size)
    cdef char *out = PyBytes_AS_STRING(lines)

    with nogil:
        for row in range(height):
            if starts is not None and (cell := starts.text_at(row)).tag:
                memcpy(out, text_of(cell) + 1, cell.tag - 1)
                out[cell.tag - 1], out = separator, out + cell.tag
            place = row
            while place < count:
                if not table.is_null(place):
                    out = write_cell(out, table.text_at(place), separator)
                out[0], out, place = separator, out + 1, place + height
            (out - 1)[0] = c"\n"
    return memoryview(lines)[:out - PyBytes_AS_STRING(lines)]


cdef ArrowChunk text_chunk(array):
    cdef ArrowChunk chunk
    (chunk,) = chunks_of(array)
    if chunk.layout != OFFSETS:
        raise TypeError("the cells must be text, and not all null")
    return chunk


cdef Py_ssize_t text_size(ArrowChunk chunk) noexcept:
    cdef kf_cell last = chunk.text_at(chunk.array.length - 1)
    return last.bits + last.tag - chunk.text_at(0).bits
