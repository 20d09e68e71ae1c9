# The course of every column call: broadcast, allocate, then slab by slab read, answer, and mark
# or raise. No Python runs between two slabs.

from cpython.time cimport perf_counter

from time import thread_time

from knightfast._errors import BadRows, RowError, RowTypeError
from knightfast._squares import parse_blocked
from knightfast._workers import in_order, parse_workers

cdef enum:
    MOST_ARGUMENTS = 9
    MOST_RESULTS = 6
    SLABS_IN_A_TASK = 16  # between two tasks, Ctrl-C is seen

cdef double ALONE = 0.0002, SHARE = 0.001  # seconds: before threads may start, and of a task

cdef tuple ROLES = (  # in the order of kf_role
    "square", "square or negative", "square or blank", "side", "turn", "mask", "blocked", "target",
    "target mask", "moves", "position", "position to play",
)
cdef object ONE = 1, RAISE = "raise"


@cython.final
cdef class Form:
    """What one kind of call takes and gives.

    arguments: each argument's name and role.
    results:   for each result, the array that a bad row gets, which gives its type and shape too;
               or None if it is not wanted.
    widens:    whether the first result is distances, which may be given as floats.
    adapt:     takes an argument's name, role and value, and makes a Column of it if it is one.
    """

    cdef list arguments
    cdef tuple results
    cdef bint widens
    cdef object adapt
    cdef int argument_count
    cdef kf_role roles[MOST_ARGUMENTS]
    cdef PyArrayObject *invalid[MOST_RESULTS]
    cdef Py_ssize_t row_sizes[MOST_RESULTS]

    def __cinit__(self, list arguments, tuple results, bint widens, adapt):
        numpy()
        self.arguments, self.results, self.widens, self.adapt = arguments, results, widens, adapt
        self.argument_count = len(arguments)
        for index, (_, role) in enumerate(arguments):
            self.roles[index] = <kf_role><int>ROLES.index(role)
        for index, result in enumerate(results):
            if result is not None:
                self.invalid[index], self.row_sizes[index] = raw(result), result.nbytes

    cdef object column_or_constant(self, int index, value):
        """The commonest values are sorted here, since `adapt` would double a small call's time."""
        if value is None or type(value) is int or type(value) is str:
            return value
        if self.is_integer_array(index, value):
            return ArrayColumn.__new__(ArrayColumn, value)
        if type(value) is list and self.roles[index] != KF_BLOCKED:
            if type(next(iter(value), None)) in (int, str):
                return ObjectColumn.__new__(ObjectColumn, value)
        name, role = self.arguments[index]
        return self.adapt(name, role, value)

    cdef inline bint is_integer_array(self, int index, value) noexcept:
        if not PyArray_CheckExact(value) or not PyArray_ISINTEGER(raw(value)):
            return False
        is_refused = self.roles[index] == KF_BLOCKED and PyArray_ITEMSIZE(raw(value)) == 1
        return PyArray_NDIM(raw(value)) > 0 and not is_refused


cdef union Value:
    kf_board board
    kf_cell cell
    kf_target target
    uint64_t mask
    uint8_t square
    int8_t side


# One thread's scratch memory, and the slab that it is answering.
cdef struct Bench:
    Slab slab
    const void *values[MOST_ARGUMENTS]
    char *results[MOST_RESULTS]  # NULL if one is not wanted
    kf_faults faults
    Room rooms[MOST_ARGUMENTS]
    PyObject *kept  # the list that the rooms share
    Buffer fault_list, staged, spare


@cython.internal
cdef class Job:
    """One call. A subclass says how a slab's values become its results."""

    cdef Form form
    cdef const kf_kernel *kernel
    cdef list held  # what the pointers below point to
    cdef kf_role roles[MOST_ARGUMENTS]
    cdef PyObject *names[MOST_ARGUMENTS]
    cdef PyObject *columns[MOST_ARGUMENTS]  # NULL for a constant
    cdef Value constants[MOST_ARGUMENTS]
    cdef kf_cell constant_cells[MOST_ARGUMENTS]
    cdef PyArrayObject *results[MOST_RESULTS]
    cdef tuple shape
    cdef Py_ssize_t rows, slab_rows, slabs_in_a_task
    cdef int unused  # an argument that need not be read, or -1
    cdef bint widens  # whether the first result is given as floats
    cdef object staged_type  # the first result's dtype, if NumPy has to convert or scatter it
    cdef bint coerces
    cdef object bad_rows

    def __cinit__(self):
        self.unused, self.slabs_in_a_task = -1, SLABS_IN_A_TASK

    cdef int prepare(self) except -1:
        """Look at the arguments, before any row is read."""
        return 0

    cdef int compute(self, Bench *bench) except -1 nogil:
        raise NotImplementedError()

    cdef int mark(self, Bench *bench, Py_ssize_t row) except -1:
        """Replace a bad row's results."""
        cdef Py_ssize_t size
        for index in range(MOST_RESULTS):
            if size := self.form.row_sizes[index]:
                invalid = PyArray_BYTES(self.form.invalid[index])
                memcpy(bench.results[index] + row * size, invalid, size)
        return 0

    cdef list answer(self, Form form, tuple values, errors, workers, out=None, dtype=None):
        """Return an array or None for each of the form's results. `out` is for the first."""
        self.form, self.kernel = form, chosen_kernel()
        self.take_arguments(values)
        self.prepare()
        cdef Py_ssize_t threads = 1 if workers is ONE else parse_workers(workers)
        if type(errors) is BadRows:
            self.coerces, self.bad_rows, threads = True, errors, 1
        elif errors is not RAISE:
            self.coerces = parse_choice(errors, "errors", ("raise", "coerce")) == "coerce"

        arrays = self.allocate(out, dtype)
        if threads > 1:
            self.share(threads)
        else:
            self.work(0, self.rows)
        if out is not None and arrays[0] is not out:
            numpy().copyto(out, arrays[0])
        return arrays if out is None else [out]

    # ---- Before the first row ------------------------------------------------------------------

    cdef int take_arguments(self, tuple values) except -1:
        self.held, self.shape, self.rows, self.slab_rows = [], (), 1, INTEGER_ROWS
        cdef bint is_one_shape = True
        for index in range(self.form.argument_count):
            name, role = (<tuple>self.form.arguments[index])[0], self.form.roles[index]
            if role == KF_POSITION and values[MOVES_AT] is not None:
                role = KF_POSITION_TO_PLAY
            self.names[index], self.roles[index] = <PyObject *>name, role
            value = self.form.column_or_constant(index, values[index])
            if isinstance(value, Column):
                column, self.columns[index] = <Column>value, <PyObject *>value
                is_one_shape &= not self.shape or self.shape == column.shape
                self.shape, self.slab_rows = column.shape, min(self.slab_rows, column.slab_rows)
            elif role == KF_BLOCKED and (type(value) is not int or 0 < value < 64):
                self.constants[index].mask = parse_blocked(value, name)
            else:
                cell = &self.constant_cells[index]
                value = read_value(value, role, name, &self.constants[index], cell)
            self.held.append(value)
        if not is_one_shape:
            self.broadcast()
        for length in self.shape:
            self.rows *= <Py_ssize_t>length
        return 0

    cdef int broadcast(self) except -1:
        held = zip(self.form.arguments, self.held)
        shapes = {name: value.shape for (name, _), value in held if isinstance(value, Column)}
        try:  # np.broadcast_shapes does the same, in twice the time
            self.shape = numpy().broadcast(*[numpy().empty(s, "V0") for s in shapes.values()]).shape
        except ValueError:
            found = ", ".join([f"{name} {shape}" for name, shape in shapes.items()])
            raise ValueError(f"the columns must broadcast to one shape, got {found}") from None
        for value in self.held:
            if type(value) is ArrayColumn:
                (<ArrayColumn>value).stretch(self.shape)
        return 0

    cdef list allocate(self, out, dtype):
        cdef list arrays = [None] * len(self.form.results)
        for index, row in enumerate(self.form.results):
            if row is not None:
                shape = self.shape + row.shape if PyArray_NDIM(raw(row)) else self.shape
                computed = <object>PyArray_DESCR(raw(row))
                if index == 0:
                    arrays[0] = self.first_result(computed, shape, out, dtype)
                else:
                    arrays[index] = numpy().empty(shape, computed)
                self.results[index] = raw(arrays[index])
        return arrays

    cdef object first_result(self, computed, tuple shape, out, dtype):
        """Return the array to fill, and plan how slabs of the `computed` dtype get there."""
        if not self.form.widens:
            dtype = computed
        elif dtype is None and out is not None and isinstance(out, numpy().ndarray):
            dtype = parse_dtype(out.dtype, "out")
        else:
            dtype = parse_dtype(dtype)
        can_fill = out is not None and self.can_fill(out, dtype, shape)
        array = out if can_fill else numpy().empty(shape, dtype)
        if self.form.widens and not PyArray_ISINTEGER(raw(array)):
            self.widens, computed = True, _float32
            self.slab_rows = min(self.slab_rows, WIDENED_ITEMS // self.form.row_sizes[0])
        if dtype is not computed or not PyArray_ISCARRAY_RO(raw(array)):
            self.staged_type = computed
        return array

    cdef bint can_fill(self, out, dtype, tuple shape) except -1:
        """Check `out`, and tell whether writing to it leaves the arguments as they are."""
        is_array = isinstance(out, numpy().ndarray)
        if not is_array or out.dtype != dtype:
            found = out.dtype if is_array else out
            raise TypeError(refusal("out", f"a NumPy array of {dtype}", found))
        if out.shape != shape:
            raise ValueError(refusal("out", f"of shape {shape}", out.shape))
        if not out.flags.writeable:
            raise ValueError("out must be writable, got a read-only array")
        columns = [value for value in self.held if isinstance(value, Column)]
        return not any([(<Column>column).may_overlap(out) for column in columns])

    # ---- Slab by slab --------------------------------------------------------------------------

    cdef int share(self, Py_ssize_t threads) except -1:
        """Begin alone, and start threads only if that shows enough work to pay for them."""
        cdef double spent = 0, began = thread_time()  # a wait for the GIL or a core is no work
        cdef Py_ssize_t done = 0
        while spent < ALONE and done < self.rows:
            done = self.work(done, self.rows, perf_counter() + ALONE - spent)
            spent = thread_time() - began
        cdef double shares = spent * (self.rows - done) / max(done, 1) / SHARE
        if shares < 1:
            self.work(done, self.rows)
        else:
            tasks = threads * (1 + int(shares / threads))
            step = self.slab_rows * (1 + (self.rows - done - 1) // self.slab_rows // tasks)
            firsts = range(done, self.rows, step)
            list(in_order(lambda first: self.work(first, first + step), firsts, threads, True))
        return 0

    cdef Py_ssize_t work(self, Py_ssize_t first, Py_ssize_t stop, double deadline=0) except -1:
        """Answer some rows, or as many as there is time for, and return where that ended."""
        cdef Bench bench
        cdef Py_ssize_t pause
        cdef list kept = []
        memset(&bench, 0, sizeof(bench))
        bench.slab.first, bench.kept, stop = first, <PyObject *>kept, min(stop, self.rows)
        try:
            while bench.slab.first < stop:
                pause = min(stop, bench.slab.first + self.slab_rows * self.slabs_in_a_task)
                with nogil:
                    while bench.slab.first < pause:
                        if PyList_GET_SIZE(bench.kept):
                            with gil:
                                kept.clear()
                        bench.slab.rows = min(self.slab_rows, pause - bench.slab.first)
                        self.answer_slab(&bench)
                        bench.slab.first += bench.slab.rows
                        if deadline and perf_counter() > deadline:
                            return bench.slab.first
                PyErr_CheckSignals()
        finally:
            vacate(&bench, self.form.argument_count)
        return stop

    cdef int answer_slab(self, Bench *bench) except -1 nogil:
        cdef Py_ssize_t size
        cdef int index
        for index in range(self.form.argument_count):
            if index == self.unused:
                continue
            if self.columns[index] != NULL:
                self.read(bench, index)
            elif bench.values[index] == NULL:  # no later slab is longer than the first
                size = kf_value_size(self.roles[index])
                bench.values[index] = tile(
                    &bench.rooms[index].values, &self.constants[index], size, size * bench.slab.rows
                )
        cdef bint is_staged = self.widens or self.staged_type is not None
        for index in range(MOST_RESULTS):
            size = self.form.row_sizes[index]
            if index == 0 and is_staged:
                bench.results[0] = reserve(&bench.staged, bench.slab.rows * size)
            elif size:
                bench.results[index] = PyArray_BYTES(self.results[index]) + bench.slab.first * size

        self.compute(bench)
        if bench.faults.count:
            with gil:
                self.settle_faults(bench)
        return self.give(bench) if is_staged else 0

    cdef int read(self, Bench *bench, int index) except -1 nogil:
        cdef PyObject *column = self.columns[index]
        cdef Room *room = &bench.rooms[index]
        cdef Py_ssize_t row, rows = bench.slab.rows
        cdef const char *elements
        cdef size_t width = (<Column>column).width
        room.role, room.name = self.roles[index], self.names[index]
        room.has_cells, room.kept = False, bench.kept

        cdef char *values = reserve(&room.values, rows * kf_value_size(room.role))
        if (<Column>column).plain(bench.slab, room, &elements):
            bench.values[index] = elements if width == sizeof(kf_board) else kf_read_integers(
                room.role, elements, width, (<Column>column).is_signed, rows, values
            )
            if bench.values[index] != NULL:
                return 0
        cdef kf_cell *cells = <kf_cell *>reserve(&room.cells, rows * sizeof(kf_cell))
        (<Column>column).cells(bench.slab, room, cells)
        kf_read_cells(self.kernel, room.role, cells, rows, values, faults_of(bench), index)
        bench.values[index], room.has_cells = values, True
        if bench.faults.count:
            with gil:
                for row in range(rows):
                    value, fault = values + row * kf_value_size(room.role), &bench.faults.fault[row]
                    if bench.faults.culprit[row] == index + 1:
                        if read_rare(room.role, <object>room.name, cells[row], value, fault):
                            bench.faults.culprit[row] = 0
        return 0

    cdef inline kf_cell cell_at(self, Bench *bench, int index, Py_ssize_t row) noexcept nogil:
        """Return what a row's value was read from. A Boards has no cells."""
        if self.columns[index] == NULL:
            return self.constant_cells[index]
        cdef const kf_cell *cells = <kf_cell *>bench.rooms[index].cells.data
        return cells[row] if bench.rooms[index].has_cells else kf_cell(0, KF_BOARD)

    cdef int give(self, Bench *bench) except -1 nogil:
        """Move the slab's first result to its array, while it is still in the cache."""
        cdef Py_ssize_t per_row = PyArray_SIZE(self.form.invalid[0])
        cdef Py_ssize_t first = bench.slab.first * per_row, count = bench.slab.rows * per_row
        cdef char *flat = bench.results[0]
        if self.widens:
            if self.staged_type is None:
                flat = PyArray_BYTES(self.results[0]) + first * sizeof(float)
            else:
                flat = reserve(&bench.spare, count * sizeof(float))
            self.kernel.widen(<int8_t *>bench.results[0], count, <float *>flat)
        return self.scatter(flat, first, count) if self.staged_type is not None else 0

    # Not a block of `give`, which would then take the GIL each time that it returns.
    cdef int scatter(self, char *flat, Py_ssize_t first, Py_ssize_t count) except -1 with gil:
        array = numpy().asarray(<object>self.results[0])
        staged = flat[:count * self.staged_type.itemsize]
        items = array.reshape(-1) if array.ndim == 1 or array.flags.c_contiguous else array.flat
        items[first:first + count] = numpy().frombuffer(staged, self.staged_type)
        return 0

    cdef int settle_faults(self, Bench *bench) except -1:
        """Raise the first bad row's fault, or else mark them all."""
        cdef Py_ssize_t row
        for row in range(bench.slab.rows):
            if not bench.faults.culprit[row]:
                continue
            if not self.coerces:
                raise self.error_at(bench, row)
            if self.bad_rows is not None:
                self.bad_rows.append(self.error_at(bench, row))
            self.mark(bench, row)
            bench.faults.culprit[row] = 0
        bench.faults.count = 0
        return 0

    cdef object error_at(self, Bench *bench, Py_ssize_t row):
        cdef int index = bench.faults.culprit[row] - 1
        cdef const kf_fault *fault = bench.faults.fault + row
        is_knights = fault.code in (KF_NOT_A_KNIGHT, KF_OTHER_SIDE)  # the rules blame the board
        name, place = "knight" if is_knights else <object>self.names[index], bench.slab.first + row
        error = error_of(fault, self.roles[index], name, self.cell_at(bench, index, row))
        kind = RowTypeError if isinstance(error, TypeError) else RowError
        if len(self.shape) < 2:
            return kind(str(error), place, name)
        return kind(str(error), tuple(map(int, numpy().unravel_index(place, self.shape))), name)


cdef kf_faults *faults_of(Bench *bench) except NULL nogil:
    """Return the slab's faults. Most calls on integers never need their memory."""
    cdef size_t rows = bench.slab.rows
    if bench.faults.culprit == NULL:
        bench.faults.fault = <kf_fault *>reserve(&bench.fault_list, rows * (sizeof(kf_fault) + 1))
        bench.faults.culprit = <uint8_t *>memset(bench.faults.fault + rows, 0, rows)
    return &bench.faults


cdef void vacate(Bench *bench, int rooms) noexcept:
    for index in range(rooms):
        room = &bench.rooms[index]
        if room.iterator != NULL:
            NpyIter_Deallocate(room.iterator)
        release(&room.elements)
        release(&room.text)
        release(&room.cells)
        release(&room.values)
    release(&bench.fault_list)
    release(&bench.staged)
    release(&bench.spare)
