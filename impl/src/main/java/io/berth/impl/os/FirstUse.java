package io.berth.impl.os;

import com.sun.jna.NativeLibrary;
import java.io.IOException;
import java.io.InputStream;
import java.security.PrivilegedAction;
import java.security.ProtectionDomain;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Makes the call that starts JNA's cleaner thread, which outlives this bundle.
 *
 * <p>Before JDK 24 a new thread keeps the protection domain, and so the class loader, of each class on the stack that
 * starts it. {@code doPrivileged} hides all but its caller, so the caller is a copy whose domain has no loader.
 */
public final class FirstUse {
    private FirstUse() {}

    static NativeLibrary openProcess() {
        Thread thread = Thread.currentThread();
        ClassLoader context = thread.getContextClassLoader();
        thread.setContextClassLoader(ClassLoader.getSystemClassLoader());
        try (InputStream code = Objects.requireNonNull(Opener.class.getResourceAsStream("FirstUse$Opener.class"))) {
            Class<?> copy = new Anonymous().define(code.readAllBytes());
            return (NativeLibrary) ((Supplier<?>) copy.getConstructor().newInstance()).get();
        } catch (IOException | ReflectiveOperationException e) {
            throw new LinkageError("cannot copy " + Opener.class, e);
        } finally {
            thread.setContextClassLoader(context);
        }
    }

    /** Uses nothing else of this bundle. */
    public static final class Opener implements Supplier<NativeLibrary>, PrivilegedAction<NativeLibrary> {
        @Override
        @SuppressWarnings("removal")
        public NativeLibrary get() {
            return java.security.AccessController.doPrivileged(this);
        }

        @Override
        public NativeLibrary run() {
            return NativeLibrary.getProcess();
        }
    }

    private static final class Anonymous extends ClassLoader {
        Anonymous() {
            super(NativeLibrary.class.getClassLoader());
        }

        Class<?> define(byte[] code) {
            return defineClass(null, code, 0, code.length, new ProtectionDomain(null, null));
        }
    }
}
