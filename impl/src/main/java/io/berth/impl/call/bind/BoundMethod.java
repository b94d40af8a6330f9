package io.berth.impl.call.bind;

import io.berth.api.BindException;
import io.berth.api.bind.Critical;
import io.berth.api.bind.Errno;
import io.berth.api.bind.Slot;
import io.berth.api.bind.Symbol;
import io.berth.impl.call.link.Signature;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One abstract method as a C function. */
public final class BoundMethod {
    /** A Java parameter by its position. */
    record Argument(int index, Site site) {}

    /** A parameter that C declares too. */
    record Fixed(int index, ParameterType type) {}

    /** What a method handle can take beside the guard, with a {@code long} counting twice. */
    private static final int MAX_PARAMETERS = 120;

    private final Method method;
    private final String name;
    private final String symbol;
    private final int slot;
    private final boolean optional;
    private final List<Fixed> fixed = new ArrayList<>();
    private final @Nullable ResultType result;
    private final Signature signature;
    private @Nullable Argument variadic;
    private @Nullable Argument errno;

    BoundMethod(Class<?> type, Method method, boolean inTable) {
        this.method = method;
        name = type.getSimpleName() + "." + method.getName();
        Site site = new Site(name, method);
        Symbol named = method.getAnnotation(Symbol.class);
        Slot placed = method.getAnnotation(Slot.class);
        if (inTable ? placed == null || placed.value() < 0 : placed != null) {
            throw site.unmappable(
                    inTable
                            ? "a method of a table needs a @Slot of 0 or more"
                            : "it has a @Slot, so it binds through Pointer.bindTable");
        }
        symbol = named == null || named.value().isEmpty() ? method.getName() : named.value();
        slot = placed == null ? -1 : placed.value();
        optional = placed == null ? named != null && named.optional() : placed.optional();
        readParameters(site);
        result = Types.result(method.getReturnType(), site.inside("result", method));
        signature = new Signature(
                result == null ? null : result.layout(),
                fixed.stream().map(parameter -> parameter.type().layout()).toList(),
                variadic != null,
                errno != null);
        if (signature.passesStructs() && (signature.variadic() || signature.errno())) {
            throw site.unmappable("a function with a struct by value cannot be variadic or have @Errno");
        }
        if (isCritical() && fixed.stream().anyMatch(each -> each.type() instanceof CallbackType)) {
            throw site.unmappable("a @Critical function must not call Java, so it cannot take a callback");
        }
    }

    static void checkNotMisplaced(Method method) {
        boolean marked = method.isAnnotationPresent(Symbol.class) || method.isAnnotationPresent(Slot.class);
        if (marked && !Modifier.isAbstract(method.getModifiers())) {
            throw new BindException(method.getDeclaringClass().getSimpleName() + "." + method.getName()
                    + ": it has a body, so its @Symbol or @Slot would never be called");
        }
    }

    private void readParameters(Site site) {
        Parameter[] parameters = method.getParameters();
        if (parameters.length > MAX_PARAMETERS) {
            throw site.unmappable("it has more than the limit of " + MAX_PARAMETERS + " parameters");
        }
        for (int i = 0; i < parameters.length; i++) {
            Class<?> type = parameters[i].getType();
            Site at = site.inside("parameter " + (i + 1), parameters[i]);
            if (at.has(Errno.class)) {
                if (type != int[].class || errno != null) {
                    throw at.unmappable("@Errno is for one int[]");
                }
                errno = new Argument(i, at);
            } else if (parameters[i].isVarArgs() && type == Object[].class) {
                if (fixed.isEmpty()) {
                    throw at.unmappable("C needs a fixed parameter before the variadic ones");
                }
                variadic = new Argument(i, at);
            } else {
                fixed.add(new Fixed(i, Types.parameter(type, at)));
            }
        }
    }

    public Method method() {
        return method;
    }

    public String symbol() {
        return symbol;
    }

    public boolean isOptional() {
        return optional;
    }

    /** Returns the type of this method's handle in a {@link Linkage}. */
    public MethodType handleType() {
        return BindingClass.handleType(method);
    }

    boolean isCritical() {
        return method.isAnnotationPresent(Critical.class);
    }

    int slot() {
        return slot;
    }

    List<Fixed> fixed() {
        return fixed;
    }

    @Nullable
    ResultType result() {
        return result;
    }

    Signature signature() {
        return signature;
    }

    Optional<String> whyLeaseOnly() {
        if (fixed.stream().anyMatch(each -> each.type() instanceof CallbackType callback && callback.retained())) {
            return Optional.of(name + " keeps a callback");
        }
        boolean pointers =
                fixed.stream().anyMatch(each -> each.type().needsLease()) || (result != null && result.needsLease());
        return pointers ? Optional.of(name + " passes a Pointer") : Optional.empty();
    }

    boolean takesBuffers() {
        return fixed.stream().anyMatch(each -> each.type() instanceof AddressType.DirectBuffer);
    }

    private void copyBuffers(@Nullable Object[] arguments, Frame frame) {
        List<BufferCopies.Range> ranges = new ArrayList<>();
        for (Fixed parameter : fixed) {
            if (parameter.type() instanceof AddressType.DirectBuffer type
                    && arguments[parameter.index()] instanceof Buffer buffer) {
                ranges.add(type.rangeOf(buffer, frame.memory()));
            }
        }
        if (variadic != null && arguments[variadic.index()] instanceof Object[] values) {
            for (Object value : values) {
                if (value instanceof Buffer buffer) {
                    ranges.add(new AddressType.DirectBuffer(Buffer.class, variadic.site())
                            .rangeOf(buffer, frame.memory()));
                }
            }
        }
        if (!ranges.isEmpty()) {
            frame.copyBuffers(ranges);
        }
    }

    /** Returns the arguments of the linker's handle, or throws if C cannot be given one of them. */
    Object[] lower(@Nullable Object[] arguments, Frame frame) {
        if (frame.memory().isRemote()) {
            copyBuffers(arguments, frame);
        }
        List<Object> carriers = new ArrayList<>(arguments.length);
        for (Fixed parameter : fixed) {
            carriers.add(parameter.type().lower(arguments[parameter.index()], frame));
        }
        if (variadic != null) {
            carriers.add(Variadics.lower(arguments[variadic.index()], variadic.site(), frame));
        }
        if (errno != null) {
            int[] cell = (int[]) errno.site().required(arguments[errno.index()]);
            if (cell.length == 0) {
                throw errno.site().unrepresentable("is empty, so there is nowhere to store errno");
            }
            carriers.add(cell);
        }
        return carriers.toArray();
    }

    /** Java code in the place of the C function. */
    public interface StandIn {
        @Nullable
        Object call(Source source) throws Throwable;
    }

    /** Checks and holds the arguments as for a call into C, and runs something else. */
    public @Nullable Object standIn(CallGuard guard, @Nullable Object[] arguments, StandIn function) throws Throwable {
        try (Frame frame = new Frame(guard.owner())) {
            lower(arguments, frame);
            return function.call(frame);
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
