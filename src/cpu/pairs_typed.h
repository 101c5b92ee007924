/* Gathers pairs into batches for a callback's vector loop. It is read once for each precision, so it has no
 * guard. A point is moved as one small vector, and a second loop transposes those: gather instructions are
 * slower than that. */
#define batch_type TYPED(tufa_pair_batch)
#define quad_type TYPED(quad)

typedef REAL quad_type __attribute__((vector_size(4 * sizeof(REAL)), aligned(16)));

/* The particles that a batch's lanes hold. Lanes past the list's end repeat the last, without neighbours. */
typedef struct {
    int32_t indices[LANES], counts[LANES], longest;
    const uint32_t *entries[LANES];
} TYPED(lanes);

TUFA_INLINE void TYPED(enter)(const pair_job *job, int32_t first, TYPED(lanes) * lanes, batch_type *batch)
{
    const tufa_verlet_view *list = &job->pass->list;
    const REAL *inputs = job->pass->inputs;
    const int64_t stride = tf_pair_stride(job->spec.inputs);
    lanes->longest = 0;
    for (int i = 0; i < LANES; i++) {
        const int32_t index = lanes->indices[i] = TF_MIN(first + i, list->points.count - 1);
        lanes->counts[i] = index == first + i ? list->counts[index] : 0;
        lanes->longest = TF_MAX(lanes->longest, lanes->counts[i]);
        lanes->entries[i] = (const uint32_t *)(list->quads + tufa_verlet_row(list, index));
        for (int f = 0; f < job->spec.inputs; f++)
            batch->self[f][i] = inputs[index * stride + f];
    }
    memset(batch->sums, 0, (size_t)job->spec.sums * sizeof *batch->sums);
}

TUFA_INLINE void TYPED(meet_self)(const pair_job *job, batch_type *batch)
{
    for (int axis = 0; axis < 3; axis++)
        memset(batch->separation[axis][0], 0, sizeof batch->separation[axis][0]);
    memset(batch->distance2[0], 0, sizeof batch->distance2[0]);
    for (int f = 0; f < job->spec.inputs; f++)
        memcpy(batch->other[f][0], batch->self[f], sizeof batch->self[f]);
    job->loop(batch, 1, job->params);
}

/* Takes one lane's entries from `first` on. Rows that it lacks get a separation that is out of reach. */
TUFA_INLINE void TYPED(gather)(const pair_job *job, const TYPED(lanes) * lanes, int i, int32_t first,
                               int rows, quad_type (*restrict quads)[LANES], batch_type *restrict batch)
{
    const tufa_points *list = &job->pass->list.points;
    const quad_type *points = list->points, *shifts = list->shifts, centre = points[lanes->indices[i]];
    const uint32_t *entries = lanes->entries[i];
    const int listed = TF_MAX(TF_MIN(lanes->counts[i] - first, rows), 0);
#pragma GCC unroll 4
    for (int row = 0; row < listed; row++) {
        const uint32_t entry = entries[first + row];
        quads[row][i] = (centre - points[tufa_entry_index(entry)]) - shifts[tufa_entry_image(entry)];
    }
    for (int row = listed; row < rows; row++)
        quads[row][i] = (quad_type){INFINITY, 0, 0, 0};

    const int64_t stride = tf_pair_stride(job->spec.inputs);
    for (int f = 0; f < job->spec.inputs; f++) {
        const REAL *inputs = (const REAL *)job->pass->inputs + f;
#pragma GCC unroll 4
        for (int row = 0; row < listed; row++)
            batch->other[f][row][i] = inputs[tufa_entry_index(entries[first + row]) * stride];
        for (int row = listed; row < rows; row++)
            batch->other[f][row][i] = batch->self[f][i];
    }
}

TUFA_INLINE void TYPED(transpose)(const REAL *restrict quads, int rows, REAL cutoff,
                                  batch_type *restrict batch)
{
    REAL *x = (REAL *)batch->separation[0], *y = (REAL *)batch->separation[1],
         *z = (REAL *)batch->separation[2];
    REAL *distance2 = (REAL *)batch->distance2;
    const REAL stand_in = cutoff / 2;
    TUFA_VECTORIZE_ONCE_
    for (int k = 0; k < rows * LANES; k++) {
        const REAL *d = &quads[4 * k], square = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
        const bool near = square < cutoff * cutoff;
        x[k] = near ? d[0] : stand_in;
        y[k] = near ? d[1] : 0;
        z[k] = near ? d[2] : 0;
        distance2[k] = near ? square : -(stand_in * stand_in);
    }
}

/* Returns what tf_pair_pass's `failed` must rise to. */
TUFA_INLINE int32_t TYPED(leave)(const pair_job *job, int32_t first, const batch_type *batch, double *totals)
{
    const tf_pair_pass *pass = job->pass;
    const POINT *points = (const POINT *)pass->list.points.points + first;
    const int count = TF_MIN(LANES, pass->list.points.count - first);
    int32_t failed = 0;
    for (int s = 0; s < job->spec.sums; s++) {
        REAL *output = pass->outputs[s];
        double total = 0;
        for (int i = 0; i < count; i++) {
            const REAL sum = batch->sums[s][i];
            const int32_t slot = (int32_t)points[i].slot;
            total += sum;
            if (output)
                output[slot] = pass->accumulates[s] ? output[slot] + sum : sum;
            if (!isfinite(sum))
                failed = TF_MAX(failed, slot + 1);
        }
        totals[s] += total;
    }
    return failed;
}

TUFA_INLINE int32_t TYPED(run_group)(const pair_job *job, int32_t group)
{
    const tf_pair_pass *pass = job->pass;
    _Alignas(64) batch_type batch;
    _Alignas(64) quad_type quads[ROWS][LANES];
    double totals[TUFA_MAX_PAIR_SUMS] = {0};
    int32_t failed = 0;
    const int32_t end = TF_MIN((group + 1) * TF_PAIR_GROUP, pass->list.points.count);
    for (int32_t first = group * TF_PAIR_GROUP; first < end; first += LANES) {
        TYPED(lanes) lanes;
        TYPED(enter)(job, first, &lanes, &batch);
        if (job->spec.partners != TUFA_NEIGHBORS)
            TYPED(meet_self)(job, &batch);
        for (int32_t done = 0; job->spec.partners != TUFA_SELF_ALONE && done < lanes.longest; done += ROWS) {
            const int rows = TF_MIN(ROWS, lanes.longest - done);
            for (int i = 0; i < LANES; i++)
                TYPED(gather)(job, &lanes, i, done, rows, quads, &batch);
            TYPED(transpose)((const REAL *)quads, rows, (REAL)pass->list.points.cutoff, &batch);
            job->loop(&batch, rows, job->params);
        }
        const int32_t found = TYPED(leave)(job, first, &batch, totals);
        failed = TF_MAX(failed, found);
    }
    if (pass->partials)
        memcpy(pass->partials + (int64_t)group * job->spec.sums, totals,
               (size_t)job->spec.sums * sizeof *totals);
    return failed;
}

static int32_t TYPED(run_group_portably)(const pair_job *job, int32_t group)
{
    return TYPED(run_group)(job, group);
}

static TUFA_FOR_AVX2_ int32_t TYPED(run_group_with_avx2)(const pair_job *job, int32_t group)
{
    return TYPED(run_group)(job, group);
}

static TUFA_FOR_AVX512_ int32_t TYPED(run_group_with_avx512)(const pair_job *job, int32_t group)
{
    return TYPED(run_group)(job, group);
}

static int32_t (*const TYPED(group_runners)[])(const pair_job *, int32_t) = {
    TYPED(run_group_portably), TYPED(run_group_with_avx2), TYPED(run_group_with_avx512)};

#undef batch_type
#undef quad_type
#undef TYPED
#undef REAL
#undef POINT
