package io.berth.impl.serve;

import io.berth.api.BindException;
import io.berth.api.MissingSymbolException;
import io.berth.impl.support.Text;
import io.berth.jna.Jna;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An interface that its own JNA maps, on the symbols of one generation. */
record JnaBinding(Class<?> type, Jna jna, LocalSymbols symbols) {
    /** What a call has come to. A default method may throw anything. */
    record Outcome(@Nullable Object result, @Nullable Throwable thrown) {}

    /** Returns nothing if the type is not JNA's, or the code is out of JNA's reach. */
    static Optional<JnaBinding> of(Class<?> type, Code code) {
        return Jna.ofInterface(type)
                .flatMap(jna -> code.localSymbols().map(symbols -> new JnaBinding(type, jna, symbols)));
    }

    /** Reads an interface by Berth's rules. If those refuse one of JNA's, the message tells the way out. */
    static <T> T withAdvice(Class<?> type, Supplier<T> read) {
        try {
            return read.get();
        } catch (BindException e) {
            if (Jna.ofInterface(type).isEmpty()) {
                throw e;
            }
            throw new BindException(type.getName() + " has types of JNA's, which hold addresses, so it needs a lease:"
                    + " call provider.acquire().bind(...)");
        }
    }

    /** Returns a binding that makes each call inside a guard. */
    Object guardedBy(Function<Supplier<Outcome>, Outcome> guard) {
        Jna.Target target = new Jna.Target(symbols.path().toString(), symbols.path(), symbols.symbol());
        InvocationHandler mapped = Proxy.getInvocationHandler(jna.load(target, type, options()));
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (method.getDeclaringClass() == Object.class) {
                return mapped.invoke(proxy, method, arguments);
            }
            Outcome outcome = guard.apply(() -> {
                try {
                    return new Outcome(mapped.invoke(proxy, method, arguments), null);
                } catch (Throwable e) {
                    return new Outcome(null, e);
                }
            });
            if (outcome.thrown() != null) {
                throw outcome.thrown();
            }
            return outcome.result();
        };
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, identity(handler));
    }

    /** JNA's handler takes two proxies for equal only if it is the handler of the other. */
    @SuppressWarnings("ReferenceEquality")
    private static InvocationHandler identity(InvocationHandler handler) {
        return (proxy, method, arguments) ->
                method.getDeclaringClass() == Object.class && method.getName().equals("equals")
                        ? proxy == arguments[0]
                        : handler.invoke(proxy, method, arguments);
    }

    private Map<?, ?> options() {
        try {
            var field = type.getField("OPTIONS");
            field.setAccessible(true);
            return field.get(null) instanceof Map<?, ?> options ? options : Map.of();
        } catch (NoSuchFieldException none) {
            return Map.of();
        } catch (IllegalAccessException e) {
            throw new BindException("the OPTIONS of " + type.getName() + " cannot be read: " + e);
        }
    }

    /** JNA interfaces often declare more than any one release has, so an upgrade need only keep what is there now. */
    Requirement requirementOf(Client client) {
        Set<String> present = Stream.of(type.getMethods())
                .filter(method -> Modifier.isAbstract(method.getModifiers()))
                .map(Method::getName)
                .filter(name -> symbols.function().applyAsLong(name) != 0)
                .collect(Collectors.toUnmodifiableSet());
        return new Requirement.Calls(client, type.getName(), present);
    }

    static void requireFunctions(Requirement.Calls calls, Code code) {
        List<String> missing = calls.functions().stream()
                .filter(name -> !code.has(name))
                .sorted()
                .toList();
        if (!missing.isEmpty()) {
            throw new MissingSymbolException("it lacks " + Text.joinFew(missing) + " of " + calls.binding());
        }
        if (code.localSymbols().isEmpty()) {
            throw new BindException("JNA cannot call " + calls.binding() + " in a process of its own");
        }
    }
}
