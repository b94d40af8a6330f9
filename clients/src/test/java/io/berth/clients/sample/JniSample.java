package io.berth.clients.sample;

import java.util.function.BiFunction;
import java.util.stream.Stream;

/** A JNI client. A system property tells it how to load its library. */
public final class JniSample implements BiFunction<String, Runnable, Object> {
    public static final String FILE = "sample.file";

    /** The system property that names a file to load before that. */
    public static final String DEPENDENCY = "sample.dependency";

    static {
        if (System.getProperty(DEPENDENCY) != null) {
            System.load(System.getProperty(DEPENDENCY));
        }
        String file = System.getProperty(FILE);
        if (file == null) {
            Stream.of("sample").forEach(System::loadLibrary);
        } else {
            Runtime.getRuntime().load(file);
        }
    }

    static native int version();

    static native int registered();

    static native int twice(int value);

    static native int callBack(Runnable action);

    static native void inNoBuild();

    native double sum_all(
            int a,
            long b,
            int c,
            int d,
            int e,
            int f,
            int g,
            long h,
            double i,
            float j,
            double k,
            double l,
            double m,
            double n,
            double o,
            double p,
            double q,
            float r);

    static void hear(Runnable action) {
        action.run();
    }

    @Override
    public Object apply(String what, Runnable action) {
        return switch (what) {
            case "version" -> version();
            case "registered" -> registered();
            case "twice" -> twice(21);
            case "callBack" -> callBack(action);
            case "sum" -> sum_all(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18);
            default -> throw new IllegalArgumentException(what);
        };
    }
}
