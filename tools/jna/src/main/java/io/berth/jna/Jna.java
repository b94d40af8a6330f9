package io.berth.jna;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One copy of JNA, made to call a library that is loaded already.
 *
 * <p>From version 5.13 on, JNA is given addresses and never opens the library, so it cannot keep a retired one mapped. An
 * older one opens the private copy by its path, and keeps it until its {@code NativeLibrary} is collected.
 *
 * @param anchor any class of that JNA
 */
public record Jna(Class<?> anchor) {
    private static final String PACKAGE = "com.sun.jna.";
    private static final String SYMBOL_PROVIDER = "symbol-provider";
    private static final String CLASS_LOADER = "classloader";
    private static final String OPEN_FLAGS = "open-flags";

    /** JNA's default adds {@code RTLD_GLOBAL}, by which later generations would link to this one. */
    private static final int RTLD_LAZY_LOCAL = 1;

    /**
     * A loaded library.
     *
     * @param key tells it from every other: JNA's cache of libraries goes by the text of their options
     * @param symbols gives zero for a name that it lacks
     */
    public record Target(String key, Path path, ToLongFunction<String> symbols) {}

    /** Returns the JNA whose {@code Library} an interface extends. */
    public static Optional<Jna> ofInterface(Class<?> type) {
        if (!type.isInterface()) {
            return Optional.empty();
        }
        return type.getName().equals(PACKAGE + "Library")
                ? Optional.of(new Jna(type))
                : Stream.of(type.getInterfaces())
                        .flatMap(parent -> ofInterface(parent).stream())
                        .findFirst();
    }

    /** Tells whether it takes addresses from a target, and not only its path. */
    public boolean takesAddresses() {
        return find("SymbolProvider").isPresent();
    }

    /** As {@code Native.load}, which is {@code loadLibrary} before version 5. */
    public Object load(Target target, Class<?> type, Map<?, ?> options) {
        Class<?>[] parameters = {String.class, Class.class, Map.class};
        Method load = method("Native", "load", parameters)
                .or(() -> method("Native", "loadLibrary", parameters))
                .orElseThrow(() -> lacks("Native.load"));
        return Objects.requireNonNull(call(load, null, nameOf(target), type, optionsFor(target, options)));
    }

    /** As {@code NativeLibrary.getInstance}. */
    public Object instance(Target target, Map<?, ?> options) {
        Method get = method("NativeLibrary", "getInstance", String.class, Map.class)
                .orElseThrow(() -> lacks("NativeLibrary.getInstance"));
        return Objects.requireNonNull(call(get, null, nameOf(target), optionsFor(target, options)));
    }

    /** As {@code Native.register}. */
    public void register(Target target, Class<?> type) {
        Method register = find("NativeLibrary")
                .flatMap(library -> method("Native", "register", Class.class, library))
                .orElseThrow(() -> lacks("Native.register"));
        call(register, null, type, instance(target, Map.of(CLASS_LOADER, type.getClassLoader())));
    }

    /** No name stands for the process itself, which JNA can open and close without effect. */
    private @Nullable String nameOf(Target target) {
        return takesAddresses() ? null : target.path().toString();
    }

    private Map<Object, Object> optionsFor(Target target, Map<?, ?> given) {
        Map<Object, Object> options = new HashMap<>(given);
        Optional<Class<?>> type = find("SymbolProvider");
        if (type.isEmpty()) {
            options.put(OPEN_FLAGS, RTLD_LAZY_LOCAL);
            return options;
        }
        Object ours = provider(type.get(), target.key(), (proxy, method, arguments) -> {
            String name = (String) arguments[1];
            long address = target.symbols().applyAsLong(name);
            if (address == 0) {
                throw new UnsatisfiedLinkError("the library has no symbol " + name);
            }
            return address;
        });
        Object theirs = given.get(SYMBOL_PROVIDER);
        options.put(
                SYMBOL_PROVIDER,
                theirs == null
                        ? ours
                        : provider(
                                type.get(),
                                theirs + " over " + target.key(),
                                (proxy, method, arguments) -> call(method, theirs, arguments[0], arguments[1], ours)));
        return options;
    }

    @SuppressWarnings("ReferenceEquality")
    private static Object provider(Class<?> type, String text, InvocationHandler lookUp) {
        return Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> switch (method.getName()) {
                    case "toString" -> text;
                    case "hashCode" -> System.identityHashCode(proxy);
                    case "equals" -> proxy == arguments[0];
                    default -> lookUp.invoke(proxy, method, arguments);
                });
    }

    Optional<Class<?>> find(String name) {
        try {
            return Optional.of(Class.forName(PACKAGE + name, false, anchor.getClassLoader()));
        } catch (ClassNotFoundException older) {
            return Optional.empty();
        }
    }

    private Optional<Method> method(String owner, String name, Class<?>... parameters) {
        try {
            return Optional.of(find(owner).orElseThrow(() -> lacks(owner)).getMethod(name, parameters));
        } catch (NoSuchMethodException older) {
            return Optional.empty();
        }
    }

    private static UnsatisfiedLinkError lacks(String what) {
        return new UnsatisfiedLinkError("this JNA has no " + what + " that Berth knows; use JNA 5");
    }

    /** Throws what JNA has thrown, as a direct call would. */
    private static @Nullable Object call(Method method, @Nullable Object receiver, @Nullable Object... arguments) {
        try {
            return method.invoke(receiver, arguments);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException thrown ? thrown : new IllegalStateException(e.getCause());
        } catch (IllegalAccessException e) {
            throw new LinkageError("JNA's " + method.getName() + " cannot be called", e);
        }
    }
}
