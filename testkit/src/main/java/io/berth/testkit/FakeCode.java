package io.berth.testkit;

import io.berth.api.bind.Pointer;
import io.berth.api.bind.Symbol;
import io.berth.impl.call.bind.BoundMethod;
import io.berth.impl.call.bind.CallGuard;
import io.berth.impl.call.bind.Contract;
import io.berth.impl.call.bind.GenerationContext;
import io.berth.impl.call.bind.Linkage;
import io.berth.impl.call.bind.Source;
import io.berth.impl.call.link.Linker;
import io.berth.impl.serve.Code;
import io.berth.impl.serve.LossSignal;
import io.berth.impl.serve.Retirement;
import io.berth.impl.support.Refusal;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Java object in the place of a library. */
record FakeCode(Object fake, @Override LossSignal lossSignal) implements Code {
    @Override
    public Linker linker() {
        return HeapLinker.INSTANCE;
    }

    @Override
    public void load() {}

    @Override
    public boolean isLoaded() {
        return true;
    }

    @Override
    public @Nullable Refusal failure() {
        return null;
    }

    @Override
    public boolean has(String symbol) {
        return methods().anyMatch(method -> {
            Symbol renamed = method.getAnnotation(Symbol.class);
            return method.getName().equals(symbol)
                    || (renamed != null && renamed.value().equals(symbol));
        });
    }

    @Override
    public Linkage link(Contract contract, GenerationContext context) {
        return Linkage.toHandles(contract, method -> implementation(method).isPresent(), this::handle, context);
    }

    @Override
    public Retirement retire() {
        return Retirement.COMPLETE;
    }

    private Stream<Method> methods() {
        return Stream.<Class<?>>iterate(fake.getClass(), type -> type != Object.class, Class::getSuperclass)
                .flatMap(type -> Stream.concat(Stream.of(type), Stream.of(type.getInterfaces())))
                .flatMap(type -> Stream.of(type.getDeclaredMethods()));
    }

    private Optional<Method> implementation(BoundMethod bound) {
        Method wanted = bound.method();
        if (wanted.getDeclaringClass().isInstance(fake)) {
            return Optional.of(wanted);
        }
        return methods()
                .filter(method -> method.getName().equals(wanted.getName())
                        || method.getName().equals(bound.symbol()))
                .filter(method -> Arrays.equals(method.getParameterTypes(), wanted.getParameterTypes()))
                .findFirst();
    }

    private MethodHandle handle(BoundMethod bound) {
        Method target = implementation(bound).orElseThrow();
        target.setAccessible(true);
        MethodType call =
                MethodType.methodType(Object.class, BoundMethod.class, Method.class, Object.class, Object[].class);
        try {
            MethodHandle onGuard = MethodHandles.insertArguments(
                            MethodHandles.lookup().bind(this, "call", call), 0, bound, target)
                    .asCollector(Object[].class, target.getParameterCount());
            // A fake has no use for the lane.
            return MethodHandles.dropArguments(onGuard, 1, Object.class).asType(bound.handleType());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(bound.toString(), e);
        }
    }

    @Nullable
    Object call(BoundMethod bound, Method target, Object entered, @Nullable Object[] arguments) throws Throwable {
        CallGuard guard = (CallGuard) entered;
        return bound.standIn(guard, arguments, source -> invoke(target, arguments, source));
    }

    private @Nullable Object invoke(Method target, @Nullable Object[] arguments, Source source) throws Throwable {
        try {
            Object result = target.invoke(fake, arguments);
            for (Object argument : arguments) {
                if (argument instanceof Pointer[] pointers) {
                    Arrays.setAll(pointers, i -> fromC(pointers[i], source));
                }
            }
            return result instanceof Pointer pointer ? fromC(pointer, source) : result;
        } catch (InvocationTargetException e) {
            throw Objects.requireNonNullElse(e.getCause(), e);
        }
    }

    private static @Nullable Pointer fromC(@Nullable Pointer pointer, Source source) {
        return pointer == null ? null : source.pointerAt(pointer.address());
    }
}
