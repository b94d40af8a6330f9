package io.berth.bench.calls;

import com.sun.jna.Library;
import com.sun.jna.Native;
import io.berth.bench.rig.Site;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import jnr.ffi.LibraryLoader;
import jnr.ffi.annotations.IgnoreError;

/** The sample library through each of the other ways to call C, as fast as its manual tells. Each loads at first use. */
public final class Peers {
    private static final Path SAMPLE = Site.library("sample1");

    private Peers() {}

    static final class Jni {
        static {
            System.load(Site.library("jni1").toString());
        }

        private Jni() {}

        static native int add(int a, int b);

        static native double sum(double[] values, int count);

        static native int length(String text);

        static native long counter();

        static native int countUp(long counter, int step);

        static native int apply(IntUnaryOperator step, int value);
    }

    static final class JnaDirect {
        static {
            Native.register(JnaDirect.class, SAMPLE.toString());
        }

        private JnaDirect() {}

        static native int add(int a, int b);
    }

    public interface JnaInterface extends Library {
        JnaInterface INSTANCE = Native.load(SAMPLE.toString(), JnaInterface.class);

        int add(int a, int b);
    }

    @IgnoreError
    public interface Jnr {
        Jnr INSTANCE = LibraryLoader.create(Jnr.class).failImmediately().load(SAMPLE.toString());

        int add(int a, int b);
    }

    /** The handle is made by reflection, so that this compiles on Java 17. It is a constant all the same. */
    static final class Ffm {
        static final MethodHandle ADD;

        static {
            try {
                Object arena = type("Arena").getMethod("global").invoke(null);
                Object lookup = type("SymbolLookup")
                        .getMethod("libraryLookup", Path.class, type("Arena"))
                        .invoke(null, SAMPLE, arena);
                Object add = ((Optional<?>) type("SymbolLookup")
                                .getMethod("find", String.class)
                                .invoke(lookup, "add"))
                        .orElseThrow();
                Object cInt = type("ValueLayout").getField("JAVA_INT").get(null);
                Object[] parameters = (Object[]) Array.newInstance(type("MemoryLayout"), 2);
                parameters[0] = cInt;
                parameters[1] = cInt;
                Object descriptor = type("FunctionDescriptor")
                        .getMethod("of", type("MemoryLayout"), parameters.getClass())
                        .invoke(null, cInt, parameters);
                Object options = Array.newInstance(type("Linker$Option"), 0);
                ADD = (MethodHandle) type("Linker")
                        .getMethod(
                                "downcallHandle", type("MemorySegment"), type("FunctionDescriptor"), options.getClass())
                        .invoke(type("Linker").getMethod("nativeLinker").invoke(null), add, descriptor, options);
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("FFM needs Java 22", e);
            }
        }

        private Ffm() {}

        private static Class<?> type(String name) throws ClassNotFoundException {
            return Class.forName("java.lang.foreign." + name);
        }
    }
}
