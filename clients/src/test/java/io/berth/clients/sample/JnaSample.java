package io.berth.clients.sample;

import com.sun.jna.Callback;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import com.sun.jna.Structure;
import com.sun.jna.ptr.IntByReference;
import java.util.function.BiFunction;

/** A JNA client, which gets its library in each of JNA's three ways. */
public final class JnaSample implements BiFunction<String, Runnable, Object> {
    @Structure.FieldOrder({"x", "y"})
    public static final class Point extends Structure {
        public int x;
        public double y;

        public Point(Pointer at) {
            super(at);
            read();
        }
    }

    public interface Visitor extends Callback {
        int invoke(int value);
    }

    public interface Api extends Library {
        int plain_version();

        int plain_twice(int value);

        Pointer point_new(int x);

        void point_free(Pointer point);

        void point_visit(Point point, IntByReference sum, Visitor visitor);

        int format(byte[] into, String pattern, Object... values);

        void in_no_build();

        default String visit(Runnable action) {
            Pointer memory = point_new(20);
            Point point = new Point(memory);
            IntByReference sum = new IntByReference();
            point_visit(point, sum, value -> {
                action.run();
                return 2 * value;
            });
            point_free(memory);
            byte[] text = new byte[64];
            format(text, "%d %d %.1f", sum.getValue(), point.x, point.y);
            return Native.toString(text);
        }
    }

    static final class Direct {
        static {
            Native.register("sample");
        }

        private Direct() {}

        static native int plain_version();
    }

    static final class OfTheSystem {
        static {
            Native.register("c");
        }

        private OfTheSystem() {}

        static native int abs(int value);
    }

    static final class Loaded {
        static final Api API = Native.load("sample", Api.class);

        private Loaded() {}
    }

    @Override
    public Object apply(String what, Runnable action) {
        return switch (what) {
            case "version" -> Loaded.API.plain_version();
            case "direct" -> Direct.plain_version();
            case "function" ->
                NativeLibrary.getInstance("sample").getFunction("plain_version").invokeInt(new Object[0]);
            case "function itself" -> NativeLibrary.getInstance("sample").getFunction("plain_version");
            case "visit" -> Loaded.API.visit(action);
            case "other library" -> OfTheSystem.abs(-7);
            default -> throw new IllegalArgumentException(what);
        };
    }
}
