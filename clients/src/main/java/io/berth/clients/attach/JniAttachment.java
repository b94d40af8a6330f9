package io.berth.clients.attach;

import io.berth.api.client.Pin;
import io.berth.clients.jni.Stub;
import io.berth.clients.jni.Thunks;
import io.berth.clients.weave.NativeMethod;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Does for a generation what {@code System.load} does for a file. The JVM never learns of the library, so it cannot tie its path
 * to one class loader, or keep it from being unloaded.
 */
public final class JniAttachment extends Attachment {
    private final List<NativeMethod> declared;

    /** Null if methods are bound straight to the library, and so cost what they do without Berth. Guarded by this. */
    private final @Nullable Thunks<NativeMethod> thunks;

    /** Those whose {@code JNI_OnLoad} has failed, and may have left anything behind. Guarded by this. */
    private final List<Pin> failed = new ArrayList<>();

    /** Takes over a claimed pin. Nothing is bound before {@link #link}. */
    public JniAttachment(String backend, ClassLoader loader, Pin pin, List<NativeMethod> declared, boolean stateless) {
        super(backend, loader, pin);
        this.declared = declared;
        thunks = stateless ? new Thunks<>() : null;
        releaseAfter(loader);
    }

    /** Binds the functions that the library exports, and runs its {@code JNI_OnLoad}. If that throws, nothing stays bound. */
    public synchronized void link(ClassLoader loader) {
        Set<Class<?>> bound = new HashSet<>();
        Stub.Listener binder = (type, name, descriptor, function) -> {
            bound.add(type);
            bind(type, new NativeMethod(type.getName(), name, descriptor), function);
        };
        try {
            exportsOf(pin())
                    .forEach((method, function) -> classOf(method, loader)
                            .ifPresent(type -> binder.registers(type, method.name(), method.descriptor(), function)));
            runOnLoad(pin(), loader, binder);
        } catch (Throwable e) {
            bound.forEach(Stub::unregister);
            failed.add(pin());
            throw e;
        }
    }

    private void bind(Class<?> type, NativeMethod method, long function) {
        Stub.register(
                type, method.name(), method.descriptor(), thunks == null ? function : thunks.to(method, function));
    }

    private Map<NativeMethod, Long> exportsOf(Pin pin) {
        Map<NativeMethod, Long> functions = new HashMap<>();
        for (NativeMethod method : declared) {
            method.symbols().stream()
                    .map(pin::function)
                    .filter(address -> address != 0)
                    .findFirst()
                    .ifPresent(address -> functions.put(method, address));
        }
        return functions;
    }

    /** A class may need an optional import that is absent, and then nothing can call its methods. */
    private static Optional<Class<?>> classOf(NativeMethod method, ClassLoader loader) {
        try {
            return Optional.<Class<?>>of(Class.forName(method.owner(), false, loader))
                    .filter(type -> loader.equals(type.getClassLoader()));
        } catch (ClassNotFoundException | LinkageError unusable) {
            return Optional.empty();
        }
    }

    /** What is registered for another class loader comes of some class that was initialised meanwhile, and is left alone. */
    private static void runOnLoad(Pin pin, ClassLoader loader, Stub.Listener ofTheClient) {
        long onLoad = pin.function("JNI_OnLoad");
        if (onLoad == 0) {
            return;
        }
        int result = Stub.call(onLoad, loader, (type, name, descriptor, function) -> {
            Stub.Listener listener = loader.equals(type.getClassLoader()) ? ofTheClient : Stub::register;
            listener.registers(type, name, descriptor, function);
        });
        if (!Stub.isVersion(result)) {
            throw new UnsatisfiedLinkError(
                    pin.copy().file().path() + " returned " + result + " from JNI_OnLoad, which means failure");
        }
    }

    @Override
    public boolean follows() {
        return thunks != null;
    }

    @Override
    public boolean needsOwnCopy() {
        return true;
    }

    /** What the new {@code JNI_OnLoad} registers takes effect only once that has succeeded. */
    @Override
    synchronized BooleanSupplier retarget(ClassLoader owner, Pin next) {
        Thunks<NativeMethod> routes = Objects.requireNonNull(thunks);
        Map<NativeMethod, Long> functions = exportsOf(next);
        try {
            runOnLoad(
                    next,
                    owner,
                    (type, name, descriptor, function) ->
                            functions.put(new NativeMethod(type.getName(), name, descriptor), function));
            Set<NativeMethod> known = routes.keys();
            // A method that is new gets its thunk first, since only that can still fail.
            functions.keySet().stream()
                    .filter(method -> !known.contains(method))
                    .forEach(method ->
                            classOf(method, owner).ifPresent(type -> bind(type, method, Stub.missingMethod())));
        } catch (Throwable e) {
            failed.add(next);
            throw e;
        }
        functions.keySet().retainAll(routes.keys());
        routes.keys().forEach(method -> functions.putIfAbsent(method, Stub.missingMethod()));
        return routes.retarget(functions);
    }

    /** As in the JVM, {@code JNI_OnUnload} cannot count on finding the client's classes. */
    @Override
    void leave(Pin earlier) {
        try (earlier) {
            long onUnload = earlier.function("JNI_OnUnload");
            if (onUnload != 0) {
                Stub.call(
                        onUnload,
                        Objects.requireNonNull(Stub.class.getClassLoader()),
                        (type, name, descriptor, to) -> {});
            }
        } catch (RuntimeException | LinkageError e) {
            System.getLogger("io.berth").log(Level.WARNING, backend() + ": its JNI_OnUnload threw " + e, e);
        }
    }

    @Override
    synchronized void release() {
        if (thunks != null) {
            thunks.close();
        }
        if (!failed.contains(pin())) {
            leave(pin());
        }
        failed.forEach(Pin::close);
    }
}
