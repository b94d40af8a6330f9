package io.berth.itest.bundles;

import io.berth.api.BackendProvider;
import io.berth.api.MissingSymbolException;
import io.berth.api.bind.Symbol;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Multiplies square matrices, and tells through the same binding whose code does it. */
@Component(immediate = true)
public final class BlasConsumer implements BinaryOperator<double[]>, Supplier<String> {
    private static final int ROW_MAJOR = 101;
    private static final int AS_IS = 111;
    private static final int UPPER = 121;

    interface Cblas {
        void cblas_dgemm(
                int order,
                int transposeA,
                int transposeB,
                int m,
                int n,
                int k,
                double alpha,
                double[] a,
                int lda,
                double[] b,
                int ldb,
                double beta,
                double[] c,
                int ldc);

        @Symbol(optional = true)
        String openblas_get_config();

        /** Of BLIS and the reference, BLIS alone has it. */
        @Symbol(optional = true)
        void cblas_dgemmt(
                int order,
                int triangle,
                int transposeA,
                int transposeB,
                int n,
                int k,
                double alpha,
                double[] a,
                int lda,
                double[] b,
                int ldb,
                double beta,
                double[] c,
                int ldc);

        /** The reference alone has it. */
        @Symbol(optional = true)
        double cblas_dcabs1(double[] complex);
    }

    private final Cblas blas;

    @Activate
    public BlasConsumer(
            @Reference(target = "(name=blas)") BackendProvider provider, @Reference Consumer<String> journal) {
        blas = provider.bind(Cblas.class);
        journal.accept("activated");
    }

    @Override
    public double[] apply(double[] a, double[] b) {
        int n = (int) Math.sqrt(a.length);
        double[] c = new double[a.length];
        blas.cblas_dgemm(ROW_MAJOR, AS_IS, AS_IS, n, n, n, 1, a, n, b, n, 0, c, n);
        return c;
    }

    /** Runs a function that only one of the three has, and names that one if the result is right. */
    @Override
    public String get() {
        for (Supplier<String> trial : List.<Supplier<String>>of(this::openBlas, this::blis, this::reference)) {
            try {
                return trial.get();
            } catch (MissingSymbolException e) {
                // It is one of the others.
            }
        }
        return "none of them";
    }

    private String openBlas() {
        return blas.openblas_get_config().startsWith("OpenBLAS") ? "OPENBLAS" : "a wrong result";
    }

    private String blis() {
        double[] c = new double[1];
        blas.cblas_dgemmt(ROW_MAJOR, UPPER, AS_IS, AS_IS, 1, 1, 1, new double[] {6}, 1, new double[] {7}, 1, 0, c, 1);
        return c[0] == 42 ? "BLIS" : "a wrong result";
    }

    private String reference() {
        return blas.cblas_dcabs1(new double[] {3, -4}) == 7 ? "REFERENCE" : "a wrong result";
    }
}
