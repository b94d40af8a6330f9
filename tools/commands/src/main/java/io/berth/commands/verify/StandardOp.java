package io.berth.commands.verify;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The ops whose meaning is fixed, each with a plain implementation in double precision. */
enum StandardOp {
    ADD(false, Trials.RUN, Trials.RUN),
    RELU(false, Trials.RUN),
    SOFTMAX(true, Trials.RUN),
    REDUCE_SUM(true, Trials.RUN),
    MATMUL(false, "m,k", "k,n");

    /** What an element should be, and how many times a type's precision it may be off by. */
    record Expected(double value, double slack) {}

    /** A result, in row-major order. */
    record Result(List<Long> shape, List<Expected> elements) {}

    private final boolean hasAxis;
    private final String patterns;

    StandardOp(boolean hasAxis, String... patterns) {
        this.hasAxis = hasAxis;
        this.patterns = String.join(" ", patterns);
    }

    static Optional<StandardOp> named(String name) {
        return Arrays.stream(values())
                .filter(op -> op.name().toLowerCase(Locale.ROOT).equals(name))
                .findFirst();
    }

    boolean hasAxis() {
        return hasAxis;
    }

    List<String> patterns() {
        return List.of(patterns.split(" ", -1));
    }

    /** Computes it. An axis is not negative. */
    Result apply(List<Sample> inputs, int axis) {
        List<Long> shape = inputs.get(0).form().shape();
        double[] x = inputs.get(0).numbers();
        Sample last = inputs.get(inputs.size() - 1);
        return switch (this) {
            case ADD -> add(shape, x, last.numbers());
            case RELU ->
                new Result(
                        shape,
                        Arrays.stream(x)
                                .mapToObj(value -> new Expected(Math.max(value, 0), 0))
                                .toList());
            case SOFTMAX -> softmax(shape, x, axis);
            case REDUCE_SUM -> reduceSum(shape, x, axis);
            case MATMUL -> matmul(shape, x, last.form().shape().get(1).intValue(), last.numbers());
        };
    }

    private static Result add(List<Long> shape, double[] a, double[] b) {
        Expected[] sums = new Expected[a.length];
        Arrays.setAll(sums, i -> new Expected(a[i] + b[i], Math.abs(a[i] + b[i])));
        return new Result(shape, List.of(sums));
    }

    private static Result softmax(List<Long> shape, double[] x, int axis) {
        Lines lines = new Lines(shape, axis);
        Expected[] result = new Expected[x.length];
        for (int line = 0; line < lines.count(); line++) {
            double[] values = lines.get(x, line);
            double max = Arrays.stream(values).reduce(Double.NEGATIVE_INFINITY, Math::max);
            double sum =
                    Arrays.stream(values).map(value -> Math.exp(value - max)).sum();
            for (int i = 0; i < values.length; i++) {
                double share = Math.exp(values[i] - max) / sum;
                // The rounding of the difference is magnified by exp.
                double slack = share == 0 ? 0 : share * (16 + 2 * (max - values[i]) + growth(values.length));
                result[lines.index(line, i)] = new Expected(share, slack);
            }
        }
        return new Result(shape, List.of(result));
    }

    private static Result reduceSum(List<Long> shape, double[] x, int axis) {
        Lines lines = new Lines(shape, axis);
        Expected[] sums = new Expected[lines.count()];
        Arrays.setAll(sums, line -> sum(lines.get(x, line)));
        List<Long> rest = new ArrayList<>(shape.subList(0, axis));
        rest.addAll(shape.subList(axis + 1, shape.size()));
        return new Result(rest, List.of(sums));
    }

    private static Result matmul(List<Long> shape, double[] a, int n, double[] b) {
        int k = shape.get(1).intValue();
        Expected[] product = new Expected[shape.get(0).intValue() * n];
        double[] terms = new double[k];
        for (int at = 0; at < product.length; at++) {
            for (int i = 0; i < k; i++) {
                terms[i] = a[at / n * k + i] * b[i * n + at % n];
            }
            product[at] = sum(terms);
        }
        return new Result(List.of(shape.get(0), (long) n), List.of(product));
    }

    /** Leaves room for any order of summation. */
    private static Expected sum(double[] terms) {
        double sum = 0;
        double magnitude = 0;
        for (double term : terms) {
            sum += term;
            magnitude += Math.abs(term);
        }
        return new Expected(sum, magnitude * growth(terms.length));
    }

    /** Rounding errors add up as a random walk does, and this is many times its usual length. */
    private static double growth(int terms) {
        return 2 + Math.sqrt(terms);
    }

    /** The runs of elements along one axis. */
    private record Lines(int count, int length, int stride) {
        Lines(List<Long> shape, int axis) {
            this(
                    product(shape.subList(0, axis)) * product(shape.subList(axis + 1, shape.size())),
                    shape.get(axis).intValue(),
                    product(shape.subList(axis + 1, shape.size())));
        }

        int index(int line, int i) {
            return (line / stride * length + i) * stride + line % stride;
        }

        double[] get(double[] x, int line) {
            double[] values = new double[length];
            Arrays.setAll(values, i -> x[index(line, i)]);
            return values;
        }

        private static int product(List<Long> sizes) {
            return sizes.stream().reduce(1L, Math::multiplyExact).intValue();
        }
    }
}
