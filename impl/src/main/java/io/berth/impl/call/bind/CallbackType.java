package io.berth.impl.call.bind;

import io.berth.impl.call.link.Signature;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An object of a functional interface as a C function pointer. */
record CallbackType(Shape shape, boolean retained, @Override Site site) implements AddressType {
    /** The function that C sees. */
    record Shape(
            Class<?> type,
            Method method,
            List<ResultType> parameters,
            @Nullable ResultType result,
            Signature signature) {
        /** Returns the carrier of the callback's result, or null if it has none or has failed. */
        @Nullable
        Object invoke(Object callback, Object[] carriers, Owner owner, Consumer<Throwable> onFailure) {
            try (Frame frame = new Frame(owner)) {
                @Nullable Object[] arguments = new Object[parameters.size()];
                for (int i = 0; i < arguments.length; i++) {
                    arguments[i] = parameters.get(i).lift(carriers[i], owner);
                }
                Object value = method.invoke(callback, arguments);
                return result == null || value == null ? null : result.lower(value, frame);
            } catch (InvocationTargetException e) {
                onFailure.accept(Objects.requireNonNullElse(e.getCause(), e));
            } catch (ReflectiveOperationException | RuntimeException | Error e) {
                onFailure.accept(e);
            }
            return null;
        }
    }

    @Override
    public long addressOf(Object callback, Frame frame) {
        Owner owner = frame.owner();
        if (retained) {
            return owner.retainedCallbacks().addressOf(shape, callback);
        }
        Trampoline trampoline = owner.context().borrow(shape.signature());
        frame.onClose(() -> owner.context().giveBack(shape.signature(), trampoline));
        return trampoline.connect(carriers -> shape.invoke(callback, carriers, owner, frame::callbackFailed));
    }

    @Override
    public boolean needsLease() {
        return retained
                || shape.parameters().stream().anyMatch(ResultType::needsLease)
                || (shape.result() != null && shape.result().needsLease());
    }
}
