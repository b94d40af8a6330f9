package io.berth.impl.os;

import com.sun.jna.Function;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.OptionalLong;

/** The dynamic loader, called as it is: JNA's own loading searches elsewhere on failure and buries the loader's text. */
public final class Libc {
    /** The stack on which constructors run, here and in the probe. It is what a C program's main thread has. */
    public static final long LOADER_STACK_BYTES = 8 << 20;

    /** More than any {@code struct sigaction} has. */
    public static final int SIGACTION_BYTES = 256;

    /** Binds everything at once, so that a missing symbol is an error now and not an exit later, and shares nothing. */
    private static final int RTLD_NOW_LOCAL = 2;

    private static final int RTLD_NOLOAD = 4;
    public static final int MAX_ERROR_BYTES = 8192;
    private static final int RTLD_DI_LINKMAP = 2;
    private static final int DYNAMIC_SECTION_IN_LINK_MAP = 16;

    private static final NativeLibrary PROCESS = FirstUse.openProcess();

    static final Loader LOADER = new Loader() {
        @Override
        public long open(String stub) throws LoaderError {
            return Libc.open(stub);
        }

        @Override
        public long symbol(long handle, String name) {
            return Libc.symbol(handle, name);
        }

        @Override
        public void close(long handle) {
            Libc.close(handle);
        }

        @Override
        public boolean isLoaded(String name) {
            return Libc.isLoaded(name);
        }
    };

    /** Apart, so that {@link #call} works where there is no {@code dlopen}. */
    private static final class Dl {
        static final Function OPEN = PROCESS.getFunction("dlopen");
        static final Function SYMBOL = PROCESS.getFunction("dlsym");
        static final Function CLOSE = PROCESS.getFunction("dlclose");
        static final Function ERROR = PROCESS.getFunction("dlerror");
        static final Function STRNCPY = PROCESS.getFunction("strncpy");
    }

    private Libc() {}

    /** The loader's refusal, in its own words. */
    public static final class LoaderError extends Exception {
        private final boolean inConstructor;

        public LoaderError(String text) {
            this(text, false);
        }

        LoaderError(String text, boolean inConstructor) {
            super(text);
            this.inConstructor = inConstructor;
        }

        /** Tells whether the library's own start-up code failed. Only Windows' loader survives that. */
        public boolean inConstructor() {
            return inConstructor;
        }
    }

    public static long open(String path) throws LoaderError {
        long handle = call(Dl.OPEN, terminated(path), RTLD_NOW_LOCAL);
        if (handle == 0) {
            byte[] text = new byte[MAX_ERROR_BYTES];
            long error = call(Dl.ERROR);
            if (error != 0) {
                call(Dl.STRNCPY, text, error, (long) text.length);
            }
            throw new LoaderError(new String(text, StandardCharsets.UTF_8).replace("\0", ""));
        }
        return handle;
    }

    public static boolean isLoaded(String name) {
        long handle = call(Dl.OPEN, terminated(name), RTLD_NOW_LOCAL | RTLD_NOLOAD);
        if (handle != 0) {
            close(handle);
        }
        return handle != 0;
    }

    /** Returns what the loader has added to the addresses of a library that the caller holds open. */
    public static OptionalLong base(String path) {
        return fromLinkMap(path, 0);
    }

    /** Returns an address in the library that has a name, if one is loaded. */
    public static OptionalLong addressIn(String name) {
        return fromLinkMap(name, DYNAMIC_SECTION_IN_LINK_MAP);
    }

    private static OptionalLong fromLinkMap(String path, int offset) {
        long handle = call(Dl.OPEN, terminated(path), RTLD_NOW_LOCAL | RTLD_NOLOAD);
        if (handle == 0) {
            return OptionalLong.empty();
        }
        long[] linkMap = new long[1];
        boolean told = (int) call("dlinfo", handle, RTLD_DI_LINKMAP, linkMap) == 0;
        OptionalLong field = told ? OptionalLong.of(new Pointer(linkMap[0]).getLong(offset)) : OptionalLong.empty();
        close(handle);
        return field;
    }

    /** Returns zero if there is none. A handle of zero is the process's global scope. */
    public static long symbol(long handle, String name) {
        return name.indexOf('\0') >= 0 ? 0 : call(Dl.SYMBOL, handle, terminated(name));
    }

    public static void close(long handle) {
        call(Dl.CLOSE, handle);
    }

    /** Returns a signal's handler as the given {@code sigaction} reports it. */
    public static long handler(long sigaction, int signal) {
        byte[] action = new byte[SIGACTION_BYTES];
        call(sigaction, signal, 0L, action);
        return ByteBuffer.wrap(action).order(ByteOrder.nativeOrder()).getLong();
    }

    /** Calls a function whose arguments are integers or byte arrays. */
    public static long call(long function, Object... arguments) {
        return call(Function.getFunction(new Pointer(function)), arguments);
    }

    /** Calls a function of the C library by its name. */
    public static long call(String function, Object... arguments) {
        return call(symbol(0, function), arguments);
    }

    /** Returns what this thread's latest {@link #call} has left in {@code errno}. */
    static int errno() {
        return Native.getLastError();
    }

    /** Always the same native method: the JVM looks a new one up with dlsym, which would free the loader's error. */
    private static long call(Function function, Object... arguments) {
        return function.invokeLong(arguments);
    }

    public static byte[] terminated(String text) {
        return (text + '\0').getBytes(StandardCharsets.UTF_8);
    }

    /** Reads a short string of ASCII that the C library owns. */
    public static String text(long address) {
        return new Pointer(address).getString(0, "US-ASCII");
    }
}
