/* The ops for one type. cpu.c includes this once for each, having defined real, real_exp and TYPED. */

static void TYPED(add)(const real *a, const real *b, real *restrict y, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        y[i] = a[i] + b[i];
    }
}

static void TYPED(relu)(const real *x, real *restrict y, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        y[i] = x[i] <= 0 ? 0 : x[i]; /* False for NaN. */
    }
}

/* Takes the greatest element off each lane first, so that no exponential is above 1. */
static inline void TYPED(softmax_lanes)(const real *x, real *restrict y, int64_t length, int64_t step, int64_t width) {
    real greatest[LANES_AT_ONCE];
    double sums[LANES_AT_ONCE];
    for (int64_t j = 0; j < width; j++) {
        greatest[j] = -INFINITY;
        sums[j] = 0;
    }
    for (int64_t i = 0; i < length; i++) {
        for (int64_t j = 0; j < width; j++) {
            greatest[j] = x[i * step + j] > greatest[j] ? x[i * step + j] : greatest[j];
        }
    }
    for (int64_t i = 0; i < length; i++) {
        for (int64_t j = 0; j < width; j++) {
            y[i * step + j] = real_exp(x[i * step + j] - greatest[j]);
            sums[j] += y[i * step + j];
        }
    }
    for (int64_t i = 0; i < length; i++) {
        for (int64_t j = 0; j < width; j++) {
            y[i * step + j] /= (real) sums[j];
        }
    }
}

static void TYPED(softmax)(const real *x, real *restrict y, Lanes lanes) {
    for (int64_t outer = 0; outer < lanes.outer; outer++) {
        for (int64_t inner = 0; inner < lanes.inner; inner += LANES_AT_ONCE) {
            int64_t start = outer * lanes.length * lanes.inner + inner;
            int64_t width = least(LANES_AT_ONCE, lanes.inner - inner);
            if (lanes.inner == 1) {
                /* The usual case, with constants that let the compiler drop the inner loops. */
                TYPED(softmax_lanes)(x + start, y + start, lanes.length, 1, 1);
            } else {
                TYPED(softmax_lanes)(x + start, y + start, lanes.length, lanes.inner, width);
            }
        }
    }
}

/* Sums are doubles: a float stops growing after 2^24 ones. */
static inline void TYPED(sum_lanes)(const real *x, double *sums, int64_t length, int64_t step, int64_t width) {
    for (int64_t j = 0; j < width; j++) {
        sums[j] = 0;
    }
    for (int64_t i = 0; i < length; i++) {
        for (int64_t j = 0; j < width; j++) {
            sums[j] += x[i * step + j];
        }
    }
}

static real TYPED(sum_run)(const real *x, int64_t length) {
    double sums[PARTIAL_SUMS];
    TYPED(sum_lanes)(x, sums, length / PARTIAL_SUMS, PARTIAL_SUMS, PARTIAL_SUMS);
    double total = 0;
    for (int64_t j = 0; j < PARTIAL_SUMS; j++) {
        total += sums[j];
    }
    for (int64_t i = length - length % PARTIAL_SUMS; i < length; i++) {
        total += x[i];
    }
    return (real) total;
}

static void TYPED(reduce_sum)(const real *x, real *restrict y, Lanes lanes) {
    if (lanes.length == 0) {
        memset(y, 0, (size_t) (lanes.outer * lanes.inner) * sizeof *y);
        return;
    }
    for (int64_t outer = 0; outer < lanes.outer; outer++, x += lanes.length * lanes.inner, y += lanes.inner) {
        if (lanes.inner == 1) {
            *y = TYPED(sum_run)(x, lanes.length);
            continue;
        }
        for (int64_t inner = 0; inner < lanes.inner; inner += LANES_AT_ONCE) {
            double sums[LANES_AT_ONCE];
            int64_t width = least(LANES_AT_ONCE, lanes.inner - inner);
            TYPED(sum_lanes)(x + inner, sums, lanes.length, lanes.inner, width);
            for (int64_t j = 0; j < width; j++) {
                y[inner + j] = (real) sums[j];
            }
        }
    }
}

typedef real TYPED(Vector) __attribute__((vector_size(VECTOR_BYTES)));

#define TILE_COLUMNS ((int64_t) (2 * VECTOR_BYTES / sizeof(real)))

typedef union {
    TYPED(Vector) halves[2];
    real elements[TILE_COLUMNS];
} TYPED(TileRow);

/* Copies one tile's columns of b into consecutive memory, with zeros past its last. */
static void TYPED(pack)(const real *b, int64_t n, int64_t depth, int64_t columns, TYPED(TileRow) *panel) {
    for (int64_t p = 0; p < depth; p++) {
        if (columns == TILE_COLUMNS) {
            memcpy(&panel[p], b + p * n, sizeof *panel);
        } else {
            memset(&panel[p], 0, sizeof *panel);
            memcpy(&panel[p], b + p * n, (size_t) columns * sizeof *b);
        }
    }
}

/* A tile is always computed whole. Past the last row of a it repeats that row, and the caller ignores the result. */
static inline void TYPED(multiply_tile)(
        const real *a, int64_t k, int64_t rows, const TYPED(TileRow) *panel, int64_t depth, TYPED(TileRow) *tile) {
    TYPED(Vector) left[TILE_ROWS] = {0};
    TYPED(Vector) right[TILE_ROWS] = {0};
    for (int64_t p = 0; p < depth; p++) {
        for (int64_t i = 0; i < TILE_ROWS; i++) {
            real factor = a[least(i, rows - 1) * k + p];
            left[i] += factor * panel[p].halves[0];
            right[i] += factor * panel[p].halves[1];
        }
    }
    for (int64_t i = 0; i < TILE_ROWS; i++) {
        tile[i].halves[0] = left[i];
        tile[i].halves[1] = right[i];
    }
}

/* Adds the product of a block of a and one of b to y, whose rows are `width` long. The steps k and n are a's and b's. */
static void TYPED(multiply_block)(
        const real *a, const real *b, real *restrict y, int64_t height, int64_t depth, int64_t width, int64_t k, int64_t n) {
    TYPED(TileRow) panel[BLOCK_DEPTH];
    TYPED(TileRow) tile[TILE_ROWS];
    for (int64_t column = 0; column < width; column += TILE_COLUMNS) {
        int64_t columns = least(TILE_COLUMNS, width - column);
        TYPED(pack)(b + column, n, depth, columns, panel);
        for (int64_t row = 0; row < height; row += TILE_ROWS) {
            int64_t rows = least(TILE_ROWS, height - row);
            TYPED(multiply_tile)(a + row * k, k, rows, panel, depth, tile);
            for (int64_t i = 0; i < rows; i++) {
                for (int64_t j = 0; j < columns; j++) {
                    y[(row + i) * width + column + j] += tile[i].elements[j];
                }
            }
        }
    }
}

#define STRIP_COLUMNS (4 * TILE_COLUMNS)

/* Computes one strip of a block of y with compensated sums: what y could not take stays, and joins the next block. */
static void TYPED(multiply_strip)(
        const real *a, const real *b, real *restrict y, int64_t height, int64_t width, int64_t k, int64_t n) {
    real sums[BLOCK_ROWS * STRIP_COLUMNS];
    memset(sums, 0, (size_t) (height * width) * sizeof *sums);
    for (int64_t p = 0; p < k; p += BLOCK_DEPTH) {
        TYPED(multiply_block)(a + p, b + p * n, sums, height, least(BLOCK_DEPTH, k - p), width, k, n);
        for (int64_t i = 0; i < height; i++) {
            for (int64_t j = 0; j < width; j++) {
                real next = y[i * n + j] + sums[i * width + j];
                real rest = sums[i * width + j] - (next - y[i * n + j]);
                sums[i * width + j] = isfinite(next) ? rest : 0;
                y[i * n + j] = next;
            }
        }
    }
}

static void TYPED(matmul)(const real *a, const real *b, real *restrict y, int64_t m, int64_t k, int64_t n) {
    memset(y, 0, (size_t) (m * n) * sizeof *y);
    for (int64_t row = 0; row < m; row += BLOCK_ROWS) {
        int64_t height = least(BLOCK_ROWS, m - row);
        if (k <= PLAIN_DEPTH) {
            for (int64_t p = 0; p < k; p += BLOCK_DEPTH) {
                TYPED(multiply_block)(a + row * k + p, b + p * n, y + row * n, height, least(BLOCK_DEPTH, k - p), n, k, n);
            }
        } else {
            for (int64_t column = 0; column < n; column += STRIP_COLUMNS) {
                int64_t width = least(STRIP_COLUMNS, n - column);
                TYPED(multiply_strip)(a + row * k, b + column, y + row * n + column, height, width, k, n);
            }
        }
    }
}

#undef STRIP_COLUMNS
#undef TILE_COLUMNS
#undef TYPED
#undef real_exp
#undef real
