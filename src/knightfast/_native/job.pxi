# The course of every column call: broadcast, allocate, then slab by slab read, answer, and mark
# or raise. No Python runs between two slabs.

from knightfast._workers import parse_workers, share

cdef enum:
    MOST_ARGUMENTS = 8
    MOST_RESULTS = 2
    SLABS_IN_A_TASK = 16  # between two tasks, Ctrl-C is seen

cdef dict ROLES = {
    "square": KF_SQUARE,
    "square or negative": KF_SQUARE_OR_NEGATIVE,
    "square or blank": KF_SQUARE_OR_BLANK,
    "side": KF_SIDE,
    "turn": KF_TURN,
    "mask": KF_MASK,
    "target": KF_TARGET,
    "target mask": KF_TARGET_MASK,
    "moves": KF_MOVES,
    "position": KF_POSITION,
}


# How an ndarray begins. NumPy's ABI fixes it, and asking for a buffer is slow beside a few rows.
cdef struct NumPyArray:
    PyObject head
    char *data
    int axes
    Py_ssize_t *shape
    Py_ssize_t *strides
    PyObject *base
    PyObject *dtype


@cython.final
cdef class Form:
    """What one kind of call takes and gives.

    arguments: each argument's role, by name.
    results:   for each result, the array that a bad row gets; that gives its type and shape too.
    adapt:     takes `arguments` and their values, and makes a Column of each value that is one.
    """

    cdef dict arguments
    cdef tuple names
    cdef list dtypes, row_shapes, invalid, integer_types
    cdef object adapt, empty, ndarray
    cdef kf_role roles[MOST_ARGUMENTS]
    cdef const char *invalid_rows[MOST_RESULTS]
    cdef Py_ssize_t row_sizes[MOST_RESULTS]
    cdef int argument_count, result_count
    cdef int integer_widths[10]

    def __cinit__(self, dict arguments, list results, adapt):
        self.arguments, self.names, self.adapt = arguments, tuple(arguments), adapt
        self.empty, self.ndarray = numpy().empty, numpy().ndarray
        self.integer_types = [numpy().dtype(code) for code in "BbLlQqIiHh"]
        for index, dtype in enumerate(self.integer_types):
            self.integer_widths[index] = dtype.itemsize * (-1 if dtype.kind == "i" else 1)
        self.argument_count, self.result_count = len(arguments), len(results)
        self.dtypes = [result.dtype for result in results]
        self.row_shapes = [result.shape for result in results]
        self.invalid = [result.tobytes() for result in results]
        for index, role in enumerate(arguments.values()):
            self.roles[index] = ROLES[role]
        for index, row in enumerate(self.invalid):
            self.invalid_rows[index], self.row_sizes[index] = row, len(row)

    cdef list plain_columns(self, tuple values):
        """Return the values with each column as a Column, or None if any needs `adapt`."""
        cdef list columns = []
        for index in range(self.argument_count):
            value = values[index]
            if self.width_of(value):
                value = ArrayColumn.__new__(ArrayColumn, value)
                if not (<Column>value).axes:
                    return None
            elif type(value) is list and value:
                with cython.boundscheck(True):
                    kind = type((<list>value)[0])
                if kind is not int and (kind is not str or self.roles[index] == KF_MASK):
                    return None
                value = ListColumn.__new__(ListColumn, value)
            elif not (value is None or type(value) is int or type(value) is str):
                return None
            columns.append(value)
        return columns

    cdef inline int width_of(self, value) noexcept:
        """Return the bytes in an integer of an array, negated if it is signed; or else 0."""
        cdef Py_ssize_t index
        for index in range(len(self.integer_types) if type(value) is self.ndarray else 0):
            if (<NumPyArray *><PyObject *>value).dtype == <PyObject *>self.integer_types[index]:
                return self.integer_widths[index]
        return 0


cdef union Value:
    kf_board board
    kf_cell cell
    uint64_t mask
    uint8_t square
    int8_t side


# One thread's scratch memory, and the slab that it is answering.
cdef struct Bench:
    Slab slab
    const void *values[MOST_ARGUMENTS]
    char *results[MOST_RESULTS]
    kf_faults faults
    Room rooms[MOST_ARGUMENTS]
    Buffer culprits, fault_list, scattered, spare, knights


@cython.internal
cdef class Job:
    """One call. A subclass says how a slab's values become its results."""

    cdef Form form
    cdef const kf_kernel *kernel
    cdef list held  # what the pointers below point to
    cdef PyObject *names[MOST_ARGUMENTS]
    cdef PyObject *columns[MOST_ARGUMENTS]  # NULL for a constant
    cdef Value constants[MOST_ARGUMENTS]
    cdef Py_ssize_t shape[MOST_AXES]
    cdef int axes
    cdef Py_ssize_t rows, slab_rows, task_rows, slabs_in_a_task
    cdef Py_buffer results[MOST_RESULTS]
    cdef int unused  # an argument that need not be read, or -1
    cdef bint coerces
    cdef Reasons reasons

    def __cinit__(self):
        self.unused, self.slabs_in_a_task = -1, SLABS_IN_A_TASK

    def __dealloc__(self):
        for index in range(MOST_RESULTS):
            PyBuffer_Release(&self.results[index])

    cdef int prepare(self) except -1:
        """Look at the arguments, before any row is read."""
        return 0

    cdef int compute(self, Bench *bench) except -1 nogil:
        raise NotImplementedError()

    cdef int mark(self, Bench *bench, Py_ssize_t row) except -1:
        """Replace a bad row's results."""
        cdef Py_ssize_t size
        for index in range(self.form.result_count):
            size = self.form.row_sizes[index]
            memcpy(bench.results[index] + row * size, self.form.invalid_rows[index], size)
        return 0

    cdef list answer(self, Form form, tuple values, errors, workers, out=None):
        """Return an array for each of the form's results; a given `out` is the only one."""
        self.form, self.kernel = form, chosen_kernel()
        self.take_arguments(values)
        self.prepare()
        cdef Py_ssize_t threads = 1 if workers is ONE else parse_workers(workers)
        if type(errors) is Reasons:
            self.coerces, self.reasons, threads = True, errors, 1
        elif errors is not RAISE:
            self.coerces = parse_choice(errors, "errors", ("raise", "coerce")) == "coerce"

        arrays = self.allocate(out)
        if threads == 1:
            self.task_rows = self.slab_rows * self.slabs_in_a_task
            self.work_on(0, self.rows)
        elif self.rows:
            slabs = self.rows // self.slab_rows // threads // 4
            self.task_rows = self.slab_rows * max(1, min(slabs, self.slabs_in_a_task))
            share(self.work, (self.rows - 1) // self.task_rows + 1, threads)
        if out is not None and arrays[0] is not out:
            numpy().asarray(out)[...] = arrays[0]
        return arrays if out is None else [out]

    # ---- Before the first row ------------------------------------------------------------------

    cdef int take_arguments(self, tuple values) except -1:
        cdef Form form = self.form
        cdef Column column
        self.held = form.plain_columns(values) or form.adapt(form.arguments, values)
        self.slab_rows = INTEGER_ROWS
        for index in range(form.argument_count):
            name, value = form.names[index], self.held[index]
            self.names[index] = <PyObject *>name
            if isinstance(value, Column):
                column, self.columns[index] = value, <PyObject *>value
                self.slab_rows = min(self.slab_rows, column.slab_rows)
                self.axes = max(self.axes, column.axes)
            else:
                constant = &self.constants[index]
                self.held[index] = read_value(value, form.roles[index], name, constant)
        return self.broadcast()

    cdef int broadcast(self) except -1:
        cdef Py_ssize_t length
        cdef int axis, index, own
        self.rows = 1
        for axis in range(self.axes):
            self.shape[axis] = 1
            for index in range(self.form.argument_count):
                if self.columns[index] == NULL:
                    continue
                own = axis - self.axes + (<Column>self.columns[index]).axes
                length = (<Column>self.columns[index]).lengths[own] if own >= 0 else 1
                if length != 1 and self.shape[axis] not in (1, length):
                    raise self.mismatch()
                self.shape[axis] = self.shape[axis] if length == 1 else length
            with cython.overflowcheck(True):
                self.rows = self.rows * self.shape[axis]
        return 0

    cdef object mismatch(self):
        found = [
            f"{name} {value.shape}"
            for name, value in zip(self.form.names, self.held)
            if isinstance(value, Column)
        ]
        return ValueError(f"the columns must broadcast to one shape, got {', '.join(found)}")

    cdef tuple shape_of(self, int result):
        return tuple([self.shape[axis] for axis in range(self.axes)]) + self.form.row_shapes[result]

    cdef list allocate(self, out):
        cdef Form form = self.form
        cdef list arrays = []
        if out is not None and self.can_fill(out):
            return [out]
        for index in range(form.result_count):
            is_flat = self.axes == 1 and not form.row_shapes[index]
            shape = self.rows if is_flat else self.shape_of(index)
            arrays.append(form.empty(shape, form.dtypes[index]))
            PyObject_GetBuffer(arrays[index], &self.results[index], PyBUF_STRIDES | PyBUF_WRITABLE)
        return arrays

    cdef bint can_fill(self, out) except -1:
        """Check `out`, and take it unless writing to it could change rows yet to be read."""
        dtype, is_array = self.form.dtypes[0], isinstance(out, self.form.ndarray)
        if not is_array or out.dtype != dtype:
            found = out.dtype if is_array else out
            raise TypeError(refusal("out", f"a NumPy array of {dtype}", found))
        if out.shape != self.shape_of(0):
            raise ValueError(refusal("out", f"of shape {self.shape_of(0)}", out.shape))
        if not out.flags.writeable:
            raise ValueError("out must be writable, got a read-only array")

        PyObject_GetBuffer(out, &self.results[0], PyBUF_STRIDES | PyBUF_WRITABLE)
        for value in self.held:
            if isinstance(value, Column) and (<Column>value).overlaps(extent_of(&self.results[0])):
                PyBuffer_Release(&self.results[0])
                return False
        return True

    # ---- Slab by slab --------------------------------------------------------------------------

    def work(self, Py_ssize_t task):
        self.work_on(task * self.task_rows, min((task + 1) * self.task_rows, self.rows))

    cdef int work_on(self, Py_ssize_t first, Py_ssize_t stop) except -1:
        cdef Bench bench
        cdef Py_ssize_t pause
        cdef int index
        memset(&bench, 0, sizeof(bench))
        bench.slab = Slab(&self.shape[0], self.axes, first, 0)
        try:
            while bench.slab.first < stop:
                pause = min(stop, bench.slab.first + self.task_rows)
                with nogil:
                    while bench.slab.first < pause:
                        bench.slab.rows = min(self.slab_rows, pause - bench.slab.first)
                        self.answer_slab(&bench)
                        bench.slab.first += bench.slab.rows
                PyErr_CheckSignals()
        finally:
            for index in range(self.form.argument_count):
                vacate(&bench.rooms[index])
            release(&bench.culprits)
            release(&bench.fault_list)
            release(&bench.scattered)
            release(&bench.spare)
            release(&bench.knights)
        return 0

    cdef int answer_slab(self, Bench *bench) except -1 nogil:
        cdef int index
        for index in range(self.form.argument_count):
            if index == self.unused:
                continue
            if self.columns[index] != NULL:
                self.read(bench, index)
            elif bench.values[index] == NULL:  # no later slab is longer than the first
                self.repeat(bench, index)
        for index in range(self.form.result_count):
            bench.results[index] = in_place(&self.results[index], self.items_of(bench.slab, index))
        cdef bint is_scattered = self.form.result_count and bench.results[0] == NULL
        if is_scattered:  # which only an `out` can be
            bench.results[0] = reserve(&bench.scattered, bench.slab.rows * self.form.row_sizes[0])

        self.compute(bench)
        if bench.faults.count:
            with gil:
                self.settle_faults(bench)
        if is_scattered:
            transfer(&self.results[0], self.items_of(bench.slab, 0), bench.results[0], True)
        return 0

    cdef inline Slab items_of(self, Slab slab, int result) noexcept nogil:
        """Return a slab in terms of a result's items, of which a row may have several."""
        cdef const Py_buffer *array = &self.results[result]
        cdef Py_ssize_t items = array.shape[array.ndim - 1] if array.ndim > slab.axes else 1
        return Slab(array.shape, array.ndim, slab.first * items, slab.rows * items)

    cdef int repeat(self, Bench *bench, int index) except -1 nogil:
        cdef size_t size = kf_value_size(self.form.roles[index])
        cdef size_t filled = size, total = size * bench.slab.rows
        cdef char *values = reserve(&bench.rooms[index].values, total)
        memcpy(values, &self.constants[index], size)
        while filled < total:
            memcpy(values + filled, values, min(filled, total - filled))
            filled *= 2
        bench.values[index] = values
        return 0

    cdef int read(self, Bench *bench, int index) except -1 nogil:
        cdef PyObject *column = self.columns[index]
        cdef Room *room = &bench.rooms[index]
        cdef Py_ssize_t rows = bench.slab.rows
        cdef const char *elements
        cdef size_t width = (<Column>column).width
        room.role, room.name = self.form.roles[index], self.names[index]
        room.has_cells, room.is_stale = False, True

        cdef char *values = reserve(&room.values, rows * kf_value_size(room.role))
        if (<Column>column).plain(bench.slab, room, &elements):
            bench.values[index] = elements if (<Column>column).holds_boards else kf_read_integers(
                room.role, elements, width, (<Column>column).is_signed, rows, values
            )
            if bench.values[index] != NULL:
                return 0
        cdef kf_cell *cells = <kf_cell *>reserve(&room.cells, rows * sizeof(kf_cell))
        (<Column>column).cells(bench.slab, room, cells)
        kf_read_cells(self.kernel, room.role, cells, rows, values, faults_of(bench), index)
        bench.values[index], room.has_cells = values, True
        return 0

    cdef int settle_faults(self, Bench *bench) except -1:
        """Raise the first bad row's fault, or else mark them all."""
        cdef const kf_fault *fault
        cdef kf_cell cell
        cdef Py_ssize_t row
        cdef int index
        for row in range(bench.slab.rows):
            if not bench.faults.culprit[row]:
                continue
            index, fault = bench.faults.culprit[row] - 1, bench.faults.fault + row
            role, name, cell = self.form.roles[index], self.form.names[index], kf_cell(0, KF_BOARD)
            if bench.rooms[index].has_cells:
                cell = (<kf_cell *>bench.rooms[index].cells.data)[row]
            elif role == KF_MOVES:
                cell = self.constants[index].cell
            if not self.coerces:
                raise error_of(fault, role, name, cell, self.place_of(bench.slab.first + row))
            if self.reasons is not None:
                self.reasons.add(bench.slab.first + row, fault, role, name, cell)
            self.mark(bench, row)
            bench.faults.culprit[row] = 0
        bench.faults.count = 0
        return 0

    cdef str place_of(self, Py_ssize_t row):
        shape = [self.shape[axis] for axis in range(self.axes)]
        place = row if self.axes < 2 else tuple(map(int, numpy().unravel_index(row, shape)))
        return f"row {place}: "


cdef object ONE = 1, RAISE = "raise"


cdef kf_faults *faults_of(Bench *bench) except NULL nogil:
    """Return the slab's faults. Most calls on integers never need their memory."""
    cdef size_t rows = bench.slab.rows
    if bench.faults.culprit == NULL:
        bench.faults.fault = <kf_fault *>reserve(&bench.fault_list, rows * sizeof(kf_fault))
        bench.faults.culprit = <uint8_t *>memset(reserve(&bench.culprits, rows), 0, rows)
    return &bench.faults
