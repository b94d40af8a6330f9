package io.berth.impl.call.bind;

import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodType.methodType;

import io.berth.api.MissingSymbolException;
import io.berth.impl.call.link.Layout;
import io.berth.impl.call.link.Linker;
import io.berth.impl.call.link.Signature;
import io.berth.impl.support.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Builds the handle behind a bound method.
 *
 * <p>Numbers, strings, primitive arrays and buffers go straight to the linker. Anything else is converted in a
 * {@link Frame}, which costs boxing and allocation.
 */
final class Invokers {
    private static final MethodHandle IN_FRAME =
            find("callInFrame", Object.class, BoundMethod.class, MethodHandle.class, Object.class, Object[].class);
    private static final MethodHandle LIFT = find("lift", Object.class, ResultType.class, Object.class, Object.class);
    private static final MethodHandle SAME = find("same", boolean.class, Object.class, Object.class);
    private static final MethodHandle CONVERT = find("convert", Object.class, Function.class, Object.class);
    private static final MethodHandle REFUSE = find("refuse", Object.class, String.class);
    private static final MethodHandle ADDRESS = find("address", long.class, Object.class);

    /** Links one function, as a handle that takes the guard and then the carriers. */
    private interface Target {
        MethodHandle link(Signature signature);
    }

    private Invokers() {}

    /** Returns a handle for one generation. Another process needs copies of buffers, which a frame makes. */
    static MethodHandle at(BoundMethod method, long address, Linker.Downcalls downcalls, boolean remote) {
        Target target = signature -> dropArguments(downcalls.link(address, signature), 0, Object.class);
        return remote && method.takesBuffers() ? inFrame(method, target) : of(method, target);
    }

    /** Returns a handle that takes the address from its guard, or null if the linker cannot make one. */
    static @Nullable MethodHandle shared(BoundMethod method, Linker linker) {
        if (!(linker instanceof Linker.Indirect indirect && indirect.covers(method.signature()))) {
            return null;
        }

        return of(method, signature -> MethodHandles.filterArguments(indirect.link(signature), 0, ADDRESS));
    }

    private static MethodHandle of(BoundMethod method, Target target) {
        Signature signature = method.signature();
        List<ParameterType.Shortcut> shortcuts = new ArrayList<>();
        for (BoundMethod.Fixed parameter : method.fixed()) {
            ParameterType.Shortcut shortcut = parameter.type().shortcut();
            if (shortcut == null) {
                return inFrame(method, target);
            }
            shortcuts.add(shortcut);
        }
        // A result that points into an argument must be read while the copy of that argument exists.
        boolean copies = method.fixed().stream().anyMatch(each -> each.type() instanceof AddressType);
        if (signature.variadic()
                || signature.errno()
                || signature.passesStructs()
                || (copies && method.result() instanceof AddressType)) {
            return inFrame(method, target);
        }
        return guardedAgainstAliases(straight(method, shortcuts, target), method, target);
    }

    static MethodHandle absent(BoundMethod method, String message) {
        MethodType type = method.handleType();
        return dropArguments(insertArguments(REFUSE, 0, message), 0, type.parameterList())
                .asType(type);
    }

    private static MethodHandle straight(BoundMethod method, List<ParameterType.Shortcut> shortcuts, Target target) {
        List<Layout> layouts =
                shortcuts.stream().map(ParameterType.Shortcut::layout).toList();
        MethodHandle call =
                target.link(new Signature(method.signature().result(), layouts, false, false, method.isCritical()));
        MethodType type = method.handleType();
        for (int i = 0; i < shortcuts.size(); i++) {
            var conversion = shortcuts.get(i).conversion();
            if (conversion != null) {
                MethodType step = methodType(layouts.get(i).carrier(), type.parameterType(i + 1));
                call = MethodHandles.filterArguments(
                        call, i + 1, CONVERT.bindTo(conversion).asType(step));
            }
        }
        ResultType result = method.result();
        if (result == null || result.isPlain()) {
            return call.asType(type);
        }
        MethodHandle boxed = call.asType(call.type().changeReturnType(Object.class));
        MethodHandle lift = dropArguments(
                LIFT.bindTo(result), 2, boxed.type().dropParameterTypes(0, 1).parameterList());
        return MethodHandles.foldArguments(lift, boxed).asType(type);
    }

    /**
     * The linker copies each array argument apart, so with one array passed twice C would not read through one
     * pointer what it has written through the other. Such a call takes the frame, where it is one copy.
     */
    private static MethodHandle guardedAgainstAliases(MethodHandle straight, BoundMethod method, Target target) {
        Class<?>[] parameters = method.method().getParameterTypes();
        MethodType test = straight.type().changeReturnType(boolean.class);
        MethodHandle framed = null;
        MethodHandle call = straight;
        for (int first = 0; first < parameters.length; first++) {
            for (int second = first + 1; second < parameters.length; second++) {
                if (parameters[first].isArray() && parameters[first] == parameters[second]) {
                    framed = framed != null ? framed : inFrame(method, target);
                    MethodHandle aliased = MethodHandles.permuteArguments(SAME, test, first + 1, second + 1);
                    call = MethodHandles.guardWithTest(aliased, framed, call);
                }
            }
        }
        return call;
    }

    private static MethodHandle inFrame(BoundMethod method, Target target) {
        MethodHandle call = target.link(method.signature());
        MethodHandle spread = call.asType(call.type().generic())
                .asSpreader(Object[].class, call.type().parameterCount() - 1);
        return insertArguments(IN_FRAME, 0, method, spread)
                .asCollector(Object[].class, method.method().getParameterCount())
                .asType(method.handleType());
    }

    static @Nullable Object callInFrame(
            BoundMethod method, MethodHandle call, Object guard, @Nullable Object[] arguments) throws Throwable {
        try (Frame frame = new Frame(((CallGuard) guard).owner())) {
            Object carrier = (Object) call.invokeExact(guard, method.lower(arguments, frame));
            frame.returned();
            ResultType result = method.result();
            return result == null ? null : result.lift(carrier, frame);
        }
    }

    static @Nullable Object lift(ResultType type, Object carrier, Object guard) {
        return type.lift(carrier, ((CallGuard) guard).owner());
    }

    static @Nullable Object convert(Function<@Nullable Object, @Nullable Object> conversion, @Nullable Object value) {
        return conversion.apply(value);
    }

    static long address(Object guard) {
        return ((CallGuard) guard).address();
    }

    static boolean same(@Nullable Object first, @Nullable Object second) {
        return first == second;
    }

    @SuppressWarnings("DoNotCallSuggester") // It is the body of an absent function.
    static Object refuse(String message) {
        throw new MissingSymbolException(message);
    }

    private static MethodHandle find(String name, Class<?> result, Class<?>... parameters) {
        return Handles.ownStatic(MethodHandles.lookup(), name, result, parameters);
    }
}
