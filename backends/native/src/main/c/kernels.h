/*
 * The kernels of the standard ops, in the language that OpenCL C and CUDA have in common. launches.h sizes them.
 *
 * Whoever compiles this defines real, int64_t, GROUP_SIZE, TILE and the words in capitals. The groups of a launch take
 * turns at its pieces of work, so any number of groups gives the same result.
 */

#define FOR_EACH_ELEMENT(i, count) \
    for (int64_t i = GROUP_ID * GROUP_SIZE + LOCAL_ID; i < (count); i += GROUP_COUNT * GROUP_SIZE)

/* All kernels have the same parameters, and ignore those that they have no use for. */
#define PARAMETERS(p, q, r, s) \
    GLOBAL const real *a, GLOBAL const real *b, GLOBAL real *y, int64_t p, int64_t q, int64_t r, int64_t s

KERNEL void add(PARAMETERS(count, unused1, unused2, unused3)) {
    FOR_EACH_ELEMENT(i, count) {
        y[i] = a[i] + b[i];
    }
}

KERNEL void relu(PARAMETERS(count, unused1, unused2, unused3)) {
    FOR_EACH_ELEMENT(i, count) {
        y[i] = a[i] <= 0 ? 0 : a[i]; /* False for NaN. */
    }
}

/*
 * A group takes `width` lanes at a time, a power of two, and so has GROUP_SIZE / width threads for each.
 * This is one thread's share of its lane. Past the last lane it is empty, since the thread must still meet the others.
 */
typedef struct {
    int64_t first;
    int64_t end;
    int64_t step;
} Share;

FUNCTION Share share_of(int64_t lane, int64_t lanes, int64_t length, int64_t inner, int width) {
    int64_t start = lane / inner * length * inner + lane % inner;
    Share share;
    share.first = start + LOCAL_ID / width * inner;
    share.end = lane < lanes ? start + length * inner : 0;
    share.step = GROUP_SIZE / width * inner;
    return share;
}

/* Gives each thread of a lane the greatest of their values, or their sum. */
FUNCTION real combine(LOCAL real *values, real own, int width, bool greatest) {
    values[LOCAL_ID] = own;
    BARRIER;
    for (int distance = GROUP_SIZE / 2; distance >= width; distance /= 2) {
        if (LOCAL_ID < distance) {
            real left = values[LOCAL_ID];
            real right = values[LOCAL_ID + distance];
            values[LOCAL_ID] = greatest ? fmax(left, right) : left + right;
        }
        BARRIER;
    }
    real result = values[LOCAL_ID % width];
    BARRIER;
    return result;
}

/* Kahan's sum, since not every device has doubles. An infinite total has no rounding error to carry. */
FUNCTION real sum_of(GLOBAL const real *x, Share share) {
    real total = 0;
    real excess = 0;
    for (int64_t i = share.first; i < share.end; i += share.step) {
        real term = x[i] - excess;
        real next = total + term;
        excess = isfinite(next) ? next - total - term : 0;
        total = next;
    }
    return total;
}

KERNEL void reduce_sum(PARAMETERS(lanes, length, inner, width)) {
    SHARED real values[GROUP_SIZE];
    for (int64_t first = GROUP_ID * width; first < lanes; first += GROUP_COUNT * width) {
        int64_t lane = first + LOCAL_ID % (int) width;
        real sum = combine(values, sum_of(a, share_of(lane, lanes, length, inner, (int) width)), (int) width, false);
        if (LOCAL_ID < width && lane < lanes) {
            y[lane] = sum;
        }
    }
}

/* Takes the greatest element off each lane first, so that no exponential is above 1. */
KERNEL void softmax(PARAMETERS(lanes, length, inner, width)) {
    SHARED real values[GROUP_SIZE];
    for (int64_t first = GROUP_ID * width; first < lanes; first += GROUP_COUNT * width) {
        Share share = share_of(first + LOCAL_ID % (int) width, lanes, length, inner, (int) width);
        real greatest = -INFINITY;
        for (int64_t i = share.first; i < share.end; i += share.step) {
            greatest = fmax(greatest, a[i]);
        }
        greatest = combine(values, greatest, (int) width, true);
        for (int64_t i = share.first; i < share.end; i += share.step) {
            y[i] = exp(a[i] - greatest);
        }
        real sum = combine(values, sum_of(y, share), (int) width, false);
        for (int64_t i = share.first; i < share.end; i += share.step) {
            y[i] /= sum;
        }
    }
}

#define SIDE 16 /* Of the square that a group's threads form. */
#define SPAN (TILE / SIDE)
#define RUN (4 * SIDE) /* How many products are added plainly, before their sum goes into the total. */

/*
 * A group computes a tile of y. It copies SIDE columns of a and rows of b at a time into shared memory, with zeros past
 * their edges. Each thread sums SPAN by SPAN elements that lie SIDE apart, so that neighbours touch neighbouring memory.
 * A float stops growing after 2^24 ones, so the sums are compensated: what a total could not take starts the next run.
 */
KERNEL void matmul(PARAMETERS(m, k, n, tiles)) {
    SHARED real left[TILE][SIDE];
    SHARED real right[SIDE][TILE];
    int down = LOCAL_ID / SIDE;
    int across = LOCAL_ID % SIDE;
    int64_t tiles_across = (n + TILE - 1) / TILE;
    for (int64_t tile = GROUP_ID; tile < tiles; tile += GROUP_COUNT) {
        int64_t row = tile / tiles_across * TILE + down;
        int64_t column = tile % tiles_across * TILE + across;
        real totals[SPAN][SPAN] = {{0}};
        real sums[SPAN][SPAN] = {{0}};
        for (int64_t p = 0; p < k; p += SIDE) {
            for (int i = 0; i < TILE; i += SIDE) {
                left[down + i][across] = row + i < m && p + across < k ? a[(row + i) * k + p + across] : 0;
                right[down][across + i] = p + down < k && column + i < n ? b[(p + down) * n + column + i] : 0;
            }
            BARRIER;
            for (int q = 0; q < SIDE; q++) {
                for (int i = 0; i < SPAN; i++) {
                    for (int j = 0; j < SPAN; j++) {
                        sums[i][j] += left[down + i * SIDE][q] * right[q][across + j * SIDE];
                    }
                }
            }
            BARRIER;
            if ((p + SIDE) % RUN == 0) {
                for (int i = 0; i < SPAN; i++) {
                    for (int j = 0; j < SPAN; j++) {
                        real next = totals[i][j] + sums[i][j];
                        sums[i][j] = isfinite(next) ? sums[i][j] - (next - totals[i][j]) : 0;
                        totals[i][j] = next;
                    }
                }
            }
        }
        for (int i = 0; i < SPAN; i++) {
            for (int j = 0; j < SPAN; j++) {
                if (row + i * SIDE < m && column + j * SIDE < n) {
                    y[(row + i * SIDE) * n + column + j * SIDE] = totals[i][j] + sums[i][j];
                }
            }
        }
    }
}
