package io.berth.impl.differential;

import io.berth.api.Lease;
import io.berth.api.bind.Stateful;
import java.nio.file.Path;
import java.util.List;

/** Handles that are integers, shared between the library and its dependency, and a file. One thread asks at a time. */
final class Hdf5 implements Questions {
    @Stateful
    interface C {
        int H5get_libversion(int[] major, int[] minor, int[] release);

        long H5Fcreate(String file, int flags, long creation, long access);

        int H5LTmake_dataset_int(long file, String name, int rank, long[] shape, int[] values);

        int H5LTread_dataset_double(long file, String name, double[] values);

        int H5Fclose(long file);
    }

    private static final int TRUNCATE = 2;

    private volatile Path scratch;

    @Override
    public void start(Lease lease, Path directory) {
        scratch = directory;
    }

    @Override
    public synchronized List<?> ask(Lease lease) {
        C c = lease.bind(C.class);
        int[][] version = new int[3][1];
        c.H5get_libversion(version[0], version[1], version[2]);
        long file = c.H5Fcreate(scratch.resolve("java.h5").toString(), TRUNCATE, 0, 0);
        double[] read = new double[3];
        return List.of(
                version[0][0] + "." + version[1][0] + "." + version[2][0],
                c.H5LTmake_dataset_int(file, "primes", 1, new long[] {3}, new int[] {2, 3, 5}),
                c.H5LTread_dataset_double(file, "primes", read),
                (long) read[2],
                c.H5Fclose(file));
    }
}
