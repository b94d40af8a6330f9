package io.berth.impl.marshal;

import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodType.methodType;

import io.berth.api.MissingSymbolException;
import io.berth.impl.ffi.Layout;
import io.berth.impl.ffi.Linker;
import io.berth.impl.ffi.Signature;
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

    private Invokers() {}

    static MethodHandle of(BoundMethod method, long address, Linker.Downcalls downcalls) {
        Signature signature = method.signature();
        List<ParameterType.Shortcut> shortcuts = new ArrayList<>();
        for (BoundMethod.Fixed parameter : method.fixed()) {
            ParameterType.Shortcut shortcut = parameter.type().shortcut();
            if (shortcut == null) {
                return inFrame(method, address, downcalls);
            }
            shortcuts.add(shortcut);
        }
        // A result that points into an argument must be read while the copy of that argument exists.
        boolean copies = method.fixed().stream().anyMatch(each -> each.type() instanceof AddressType);
        if (signature.variadic()
                || signature.errno()
                || signature.passesStructs()
                || (copies && method.result() instanceof AddressType)) {
            return inFrame(method, address, downcalls);
        }
        return guardedAgainstAliases(straight(method, shortcuts, address, downcalls), method, address, downcalls);
    }

    static MethodHandle absent(BoundMethod method, String message) {
        MethodType type = method.handleType();
        return dropArguments(insertArguments(REFUSE, 0, message), 0, type.parameterList())
                .asType(type);
    }

    private static MethodHandle straight(
            BoundMethod method, List<ParameterType.Shortcut> shortcuts, long address, Linker.Downcalls downcalls) {
        List<Layout> layouts =
                shortcuts.stream().map(ParameterType.Shortcut::layout).toList();
        MethodHandle call =
                downcalls.link(address, new Signature(method.signature().result(), layouts, false, false));
        MethodType type = method.handleType();
        for (int i = 0; i < shortcuts.size(); i++) {
            var conversion = shortcuts.get(i).conversion();
            if (conversion != null) {
                MethodType step = methodType(layouts.get(i).carrier(), type.parameterType(i + 1));
                call = MethodHandles.filterArguments(
                        call, i, CONVERT.bindTo(conversion).asType(step));
            }
        }
        ResultType result = method.result();
        if (result == null || result.isPlain()) {
            return dropArguments(call, 0, Object.class).asType(type);
        }
        MethodHandle boxed = call.asType(call.type().changeReturnType(Object.class));
        return MethodHandles.collectArguments(LIFT.bindTo(result), 1, boxed).asType(type);
    }

    /**
     * The linker copies each array argument apart, so with one array passed twice an untouched copy could overwrite the
     * result. Such a call takes the frame, where it is one copy.
     */
    private static MethodHandle guardedAgainstAliases(
            MethodHandle straight, BoundMethod method, long address, Linker.Downcalls downcalls) {
        Class<?>[] parameters = method.method().getParameterTypes();
        MethodType test = straight.type().changeReturnType(boolean.class);
        MethodHandle framed = null;
        MethodHandle call = straight;
        for (int first = 0; first < parameters.length; first++) {
            for (int second = first + 1; second < parameters.length; second++) {
                if (parameters[first].isArray() && parameters[first] == parameters[second]) {
                    framed = framed != null ? framed : inFrame(method, address, downcalls);
                    MethodHandle aliased = MethodHandles.permuteArguments(SAME, test, first + 1, second + 1);
                    call = MethodHandles.guardWithTest(aliased, framed, call);
                }
            }
        }
        return call;
    }

    private static MethodHandle inFrame(BoundMethod method, long address, Linker.Downcalls downcalls) {
        MethodHandle call = downcalls.link(address, method.signature());
        MethodHandle spread = call.asType(call.type().generic())
                .asSpreader(Object[].class, call.type().parameterCount());
        return insertArguments(IN_FRAME, 0, method, spread)
                .asCollector(Object[].class, method.method().getParameterCount())
                .asType(method.handleType());
    }

    static @Nullable Object callInFrame(
            BoundMethod method, MethodHandle call, Object pass, @Nullable Object[] arguments) throws Throwable {
        try (Frame frame = new Frame(((Pass) pass).owner())) {
            Object carrier = (Object) call.invokeExact(method.lower(arguments, frame));
            frame.returned();
            ResultType result = method.result();
            return result == null ? null : result.lift(carrier, frame);
        }
    }

    static @Nullable Object lift(ResultType type, Object pass, Object carrier) {
        return type.lift(carrier, ((Pass) pass).owner());
    }

    static @Nullable Object convert(Function<@Nullable Object, @Nullable Object> conversion, @Nullable Object value) {
        return conversion.apply(value);
    }

    static boolean same(@Nullable Object first, @Nullable Object second) {
        return first == second;
    }

    @SuppressWarnings("DoNotCallSuggester") // It is the body of an absent function.
    static Object refuse(String message) {
        throw new MissingSymbolException(message);
    }

    private static MethodHandle find(String name, Class<?> result, Class<?>... parameters) {
        try {
            return MethodHandles.lookup().findStatic(Invokers.class, name, methodType(result, parameters));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }
}
