package io.berth.impl.differential;

import io.berth.api.Lease;
import io.berth.api.bind.MemoryScope;
import io.berth.api.bind.Pointer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A transform on the distribution's OpenMP, in memory that outlives a call. Its planner serves one thread at a time. */
final class Fftw implements Questions {
    interface C {
        int fftw_init_threads();

        void fftw_plan_with_nthreads(int threads);

        Pointer fftw_plan_dft_r2c_1d(int size, Pointer in, Pointer out, int flags);

        void fftw_execute(Pointer plan);

        void fftw_destroy_plan(Pointer plan);

        int fftw_planner_nthreads();
    }

    private static final int SIZE = 16_384;
    private static final int ESTIMATE = 1 << 6;

    @Override
    public void start(Lease lease, Path scratch) {
        C c = lease.bind(C.class);
        c.fftw_init_threads();
        c.fftw_plan_with_nthreads(2);
    }

    @Override
    public synchronized List<?> ask(Lease lease) {
        C c = lease.bind(C.class);
        try (MemoryScope scope = lease.openScope()) {
            Pointer in = scope.allocate(8L * SIZE);
            Pointer out = scope.allocate(8L * (SIZE + 2));
            Pointer plan = c.fftw_plan_dft_r2c_1d(SIZE, in, out, ESTIMATE);
            in.write(0, IntStream.range(0, SIZE).mapToDouble(i -> i % 13).toArray());
            c.fftw_execute(plan);
            c.fftw_destroy_plan(plan);
            double[] spectrum = new double[6];
            out.read(0, spectrum);
            List<Object> answers = new ArrayList<>(List.of(c.fftw_planner_nthreads()));
            Arrays.stream(spectrum).forEach(value -> answers.add(Math.round(1000 * value)));
            return answers;
        }
    }
}
