package io.berth.bench.whole;

import io.berth.api.BackendProvider;
import io.berth.api.op.Op;
import io.berth.api.op.Tensor;
import io.berth.bench.rig.Scenario;
import io.berth.bench.rig.Site;
import io.berth.bench.rig.Timing;
import io.berth.embedded.Berth;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One of {@code add}, {@code matmul} and {@code dgemm} from C, and the last two from Java in turn with that. */
public final class Kernels implements Scenario {
    private static final int N = 512;
    private static final int ROUNDS = Timing.QUICK ? 40 : 300;
    private static final int ROW_MAJOR = 101;
    private static final int NO_TRANSPOSE = 111;

    interface Cblas {
        void cblas_dgemm(
                int order,
                int ta,
                int tb,
                int m,
                int n,
                int k,
                double alpha,
                DoubleBuffer a,
                int lda,
                DoubleBuffer b,
                int ldb,
                double beta,
                DoubleBuffer c,
                int ldc);
    }

    @Override
    public void measure(List<String> arguments, Map<String, Double> figures) throws Exception {
        String work = arguments.get(0);
        String name = work.equals("dgemm") ? "openblas" : "cpu";
        try (Berth berth = Site.empty()
                .builder()
                .declare("openblas", Map.of("load", "lazy"))
                .start()) {
            BackendProvider provider = berth.backend(name);
            String library = Objects.requireNonNull(berth.runtime().status(name).library);
            if (work.equals("add")) {
                try (FromC c = new FromC(library, work, 16)) {
                    figures.put("c", Timing.inTurns(ROUNDS, () -> c.time(100_000))[0]);
                }
                return;
            }
            Runnable call = work.equals("dgemm") ? dgemm(provider) : matmul(provider);
            try (FromC c = new FromC(library, work, N)) {
                double[] times = Timing.inTurns(ROUNDS, () -> Timing.of(call), () -> c.time(1));
                figures.put("berth", times[0]);
                figures.put("c", times[1]);
            }
        }
    }

    private static Runnable matmul(BackendProvider cpu) {
        float[] ones = new float[N * N];
        Arrays.fill(ones, 1);
        Op matmul = cpu.op("matmul");
        Tensor a = cpu.tensors().of(ones, N, N);
        Tensor b = cpu.tensors().of(ones, N, N);
        Tensor product = cpu.tensors().of(ones, N, N);
        return () -> matmul.callInto(product, a, b);
    }

    private static Runnable dgemm(BackendProvider provider) {
        Cblas blas = provider.bind(Cblas.class);
        DoubleBuffer a = ones();
        DoubleBuffer b = ones();
        DoubleBuffer c = ones();
        return () -> blas.cblas_dgemm(ROW_MAJOR, NO_TRANSPOSE, NO_TRANSPOSE, N, N, N, 1, a, N, b, N, 0, c, N);
    }

    private static DoubleBuffer ones() {
        double[] ones = new double[N * N];
        Arrays.fill(ones, 1);
        return ByteBuffer.allocateDirect(N * N * Double.BYTES + 128)
                .alignedSlice(64)
                .order(ByteOrder.nativeOrder())
                .asDoubleBuffer()
                .put(0, ones);
    }
}
