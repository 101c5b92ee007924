/* Gathers pairs into batches for a callback's vector loop. It is read once for each precision, so it has no
 * guard. Each point is one small vector, and four at a time are transposed. */
#define batch_type TYPED(tufa_pair_batch)
#define quad_type TYPED(quad)
#define offset_row TYPED(offset_row)
#define lane_set TYPED(lane_set)

typedef REAL quad_type __attribute__((vector_size(4 * sizeof(REAL)), aligned(16)));
typedef REAL offset_row[3][LANES];

/* The particles that a batch's lanes hold. Lanes past the list's end repeat the last, without neighbours. */
typedef struct {
    int32_t indices[LANES], counts[LANES], longest;
    const uint32_t *entries[LANES];
    const uint32_t *upcoming[LANES]; /* those of the next batch's particles */
} lane_set;

TUFA_INLINE void TYPED(enter)(const pair_job *job, int32_t first, lane_set *lanes, batch_type *batch)
{
    const tufa_verlet_view *list = &job->pass->list;
    const REAL *inputs = job->pass->inputs;
    const int64_t stride = tf_pair_stride(job->spec.inputs);
    const int32_t last = list->points.count - 1;
    lanes->longest = 0;
    for (int i = 0; i < LANES; i++) {
        const int32_t index = lanes->indices[i] = TF_MIN(first + i, last);
        lanes->counts[i] = index == first + i ? list->counts[index] : 0;
        lanes->longest = TF_MAX(lanes->longest, lanes->counts[i]);
        lanes->entries[i] = (const uint32_t *)(list->quads + tufa_verlet_row(list, index));
        lanes->upcoming[i] =
            (const uint32_t *)(list->quads + tufa_verlet_row(list, TF_MIN(index + LANES, last)));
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

/* Takes each lane's entries from `first` on. A row that a lane lacks gets its own index, as padding does. */
TUFA_INLINE void TYPED(take_entries)(const lane_set *lanes, int32_t first, uint32_t (*entries)[ROWS])
{
    for (int i = 0; i < LANES; i++) {
        const int32_t left = lanes->counts[i] - first;
        const uint32_t *from = lanes->entries[i] + first, own = (uint32_t)lanes->indices[i];
        /* The processor does not follow so many rows at once by itself. */
        __builtin_prefetch(lanes->upcoming[i] + first);
        if (left >= ROWS)
            memcpy(entries[i], from, sizeof entries[i]);
        else
            for (int row = 0; row < ROWS; row++)
                entries[i][row] = row < left ? from[row] : own;
    }
}

/* Finds the offsets in four lanes from `i` on. Unless one is `shifted`, an entry is a plain index. */
TUFA_INLINE void TYPED(separate)(const tufa_points *list, const lane_set *lanes,
                                 const uint32_t (*entries)[ROWS], int i, int rows, bool shifted,
                                 offset_row *restrict offsets)
{
    const quad_type *points = list->points, *shifts = list->shifts;
    quad_type centres[4];
    for (int k = 0; k < 4; k++)
        centres[k] = points[lanes->indices[i + k]];
    for (int row = 0; row < rows; row++) {
        quad_type d[4];
        for (int k = 0; k < 4; k++) {
            const uint32_t entry = entries[i + k][row];
            d[k] = shifted ? (centres[k] - points[tufa_entry_index(entry)]) - shifts[tufa_entry_image(entry)]
                           : centres[k] - points[entry];
        }
        for (int axis = 0; axis < 3; axis++)
            *(quad_type *)&offsets[row][axis][i] =
                (quad_type){d[0][axis], d[1][axis], d[2][axis], d[3][axis]};
    }
}

/* Working in place would make GCC store under masks, which is slow. */
TUFA_INLINE void TYPED(measure)(const lane_set *lanes, int32_t first, int rows, REAL cutoff,
                                offset_row *restrict offsets, batch_type *restrict batch)
{
    const REAL stand_in = cutoff / 2;
    for (int row = 0; row < rows; row++) {
        TUFA_VECTORIZE_ONCE_
        for (int i = 0; i < LANES; i++) {
            const REAL x = offsets[row][0][i], y = offsets[row][1][i], z = offsets[row][2][i];
            const REAL square = x * x + y * y + z * z;
            const bool near = (square < cutoff * cutoff) & (first + row < lanes->counts[i]);
            batch->separation[0][row][i] = near ? x : stand_in;
            batch->separation[1][row][i] = near ? y : 0;
            batch->separation[2][row][i] = near ? z : 0;
            batch->distance2[row][i] = near ? square : -(stand_in * stand_in);
        }
    }
}

TUFA_INLINE void TYPED(meet_rows)(const pair_job *job, const lane_set *lanes, int32_t first,
                                  batch_type *batch)
{
    const tufa_points *list = &job->pass->list.points;
    const int rows = TF_MIN(ROWS, lanes->longest - first);
    alignas(64) uint32_t entries[LANES][ROWS];
    alignas(64) offset_row offsets[ROWS];
    TYPED(take_entries)(lanes, first, entries);
    for (int i = 0; i < LANES; i += 4) {
        uint32_t any = 0;
        for (int k = i; k < i + 4; k++)
            for (int row = 0; row < ROWS; row++)
                any |= entries[k][row];
        if (tufa_entry_image(any))
            TYPED(separate)(list, lanes, entries, i, rows, true, offsets);
        else
            TYPED(separate)(list, lanes, entries, i, rows, false, offsets);
    }
    TYPED(measure)(lanes, first, rows, (REAL)list->cutoff, offsets, batch);
    const int64_t stride = tf_pair_stride(job->spec.inputs);
    for (int f = 0; f < job->spec.inputs; f++)
        for (int row = 0; row < rows; row++)
            for (int i = 0; i < LANES; i++)
                batch->other[f][row][i] =
                    ((const REAL *)job->pass->inputs)[tufa_entry_index(entries[i][row]) * stride + f];
    job->loop(batch, rows, job->params);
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
    alignas(64) batch_type batch;
    double totals[TUFA_MAX_PAIR_SUMS] = {};
    int32_t failed = 0;
    const int32_t end = TF_MIN((group + 1) * TF_PAIR_GROUP, pass->list.points.count);
    for (int32_t first = group * TF_PAIR_GROUP; first < end; first += LANES) {
        lane_set lanes;
        TYPED(enter)(job, first, &lanes, &batch);
        if (job->spec.partners != TUFA_NEIGHBORS)
            TYPED(meet_self)(job, &batch);
        for (int32_t done = 0; job->spec.partners != TUFA_SELF_ALONE && done < lanes.longest; done += ROWS)
            TYPED(meet_rows)(job, &lanes, done, &batch);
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
#undef offset_row
#undef lane_set
#undef TYPED
#undef REAL
#undef POINT
