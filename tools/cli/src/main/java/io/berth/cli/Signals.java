package io.berth.cli;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.util.List;

/**
 * Handles signals through {@code sun.misc.Signal}, by reflection since javac's warning about it cannot be suppressed. A
 * shutdown hook will not do: the launcher's own would delete the framework's storage while bundles are still stopping.
 */
final class Signals {
    private static final List<String> TERMINATION = List.of("INT", "TERM", "HUP");

    private Signals() {}

    /** Runs an action at the first signal to stop. A second one ends the process at once. */
    static void onTermination(Runnable action) {
        Runnable once = () -> {
            TERMINATION.forEach(signal -> handle(signal, constant("SIG_DFL")));
            action.run();
        };
        try {
            MethodHandle run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(once);
            Object handler = MethodHandleProxies.asInterfaceInstance(
                    type("SignalHandler"), MethodHandles.dropArguments(run, 0, Object.class));
            TERMINATION.forEach(signal -> handle(signal, handler));
        } catch (ReflectiveOperationException e) {
            throw unsupported(e);
        }
    }

    /** Makes a background job's read of the terminal fail, where it would suspend the whole process. */
    static void keepRunningInBackground() {
        handle("TTIN", constant("SIG_IGN"));
    }

    private static void handle(String name, Object handler) {
        try {
            Class<?> signal = type("Signal");
            signal.getMethod("handle", signal, type("SignalHandler"))
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
        } catch (InvocationTargetException e) {
            // This platform has no such signal, or -Xrs keeps it from the JVM.
            if (!(e.getCause() instanceof IllegalArgumentException)) {
                throw unsupported(e);
            }
        } catch (ReflectiveOperationException e) {
            throw unsupported(e);
        }
    }

    private static Object constant(String name) {
        try {
            return type("SignalHandler").getField(name).get(null);
        } catch (ReflectiveOperationException e) {
            throw unsupported(e);
        }
    }

    private static Class<?> type(String name) throws ClassNotFoundException {
        return ClassLoader.getPlatformClassLoader().loadClass("sun.misc." + name);
    }

    private static IllegalStateException unsupported(ReflectiveOperationException e) {
        return new IllegalStateException("berth run needs a Java runtime with the module jdk.unsupported", e);
    }
}
