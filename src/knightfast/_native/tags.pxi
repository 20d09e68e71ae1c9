# The tags of games, from the text in which they are written.

cdef struct TagPlace:
    int64_t game, name, start, stop  # the last two are its value's


def find_tags(bytes text not None, sizes):
    """Return the names, and a TagPlace for each tag. `sizes` are the bytes of each game's tags."""
    cdef const int64_t *size = <const int64_t *>PyArray_BYTES(raw(sizes))
    cdef const char *first = text
    cdef kf_span rest = kf_span(first, first)
    cdef kf_tag tag
    cdef list names = []
    cdef dict codes = {}
    cdef Py_ssize_t game, code, count = 0
    table = numpy().empty((len(text) // 16 + 1, 4), "i8")
    cdef TagPlace *places = <TagPlace *>PyArray_BYTES(raw(table))
    for game in range(len(sizes)):
        rest, code = kf_span(rest.upto, rest.upto + size[game]), 0
        while kf_next_tag(&rest, &tag):
            # Most games have the tags of the game before, in the same order.
            if code == len(names) or not is_spelt(tag.name, names[code]):
                name = tag.name.start[:tag.name.upto - tag.name.start]
                code = codes.setdefault(name, len(names))
                if code == len(names):
                    names.append(name)
            if count == PyArray_DIMS(raw(table))[0]:
                table = numpy().concatenate([table, table])
                places = <TagPlace *>PyArray_BYTES(raw(table))
            places[count] = TagPlace(game, code, tag.value.start - first, tag.value.upto - first)
            code, count = code + 1, count + 1
    return [name.decode("utf-8", "replace") for name in names], table[:count]


def tag_texts(bytes text not None, encoding, spans):
    """Return an empty text and then some values (start, stop), as Arrow's offsets and UTF-8."""
    table = numpy().ascontiguousarray(spans)
    cdef const int64_t *bounds = <const int64_t *>PyArray_BYTES(raw(table))
    offset_array = numpy().zeros(len(table) + 2, "i8")
    cdef int64_t *ends = <int64_t *>PyArray_BYTES(raw(offset_array)) + 1
    cdef Buffer texts = Buffer(NULL, 0)
    cdef const char *value
    cdef Py_ssize_t index, at, length
    try:
        for index in range(len(table)):
            value = <const char *>text + bounds[2 * index]
            at, length = 0, bounds[2 * index + 1] - bounds[2 * index]
            while at < length and <unsigned char>value[at] < 0x80 and value[at] != c"\\":
                at += 1
            if at < length:  # only now is the encoding needed, which is slow to tell
                parts = value[:length].decode(encoding.name, "replace").split("\\\\")
                plain = "\\".join([part.replace('\\"', '"') for part in parts]).encode()
                value, length = plain, len(plain)
            memcpy(reserve(&texts, ends[index] + length) + ends[index], value, length)
            ends[index + 1] = ends[index] + length
        return offset_array, reserve(&texts, 0)[:ends[len(table)]]
    finally:
        release(&texts)


def split(offsets, bytes data not None):
    """Return the texts between some offsets (int64)."""
    cdef const int64_t *ends = <const int64_t *>PyArray_BYTES(raw(offsets))
    cdef const char *text = data
    cdef Py_ssize_t index
    return [text[ends[index]:ends[index + 1]].decode("utf-8") for index in range(len(offsets) - 1)]


def whole_numbers(offsets, bytes data not None):
    """Return those texts as floats, with NaN for an empty one; None unless all are plain digits."""
    cdef const int64_t *ends = <const int64_t *>PyArray_BYTES(raw(offsets))
    array = numpy().empty(len(offsets) - 1)
    cdef double *numbers = <double *>PyArray_BYTES(raw(array))
    cdef const char *text = data
    cdef int64_t index, at, number
    for index in range(len(array)):
        number = 0
        for at in range(ends[index], ends[index + 1]):
            if not c"0" <= text[at] <= c"9" or number >> 48:
                return None
            number = 10 * number + (text[at] - c"0")
        numbers[index] = number if ends[index] < ends[index + 1] else NAN
    return array


cdef inline bint is_spelt(kf_span name, bytes text) noexcept:
    return name.upto - name.start == len(text) and not memcmp(name.start, <char *>text, len(text))
