package io.berth.impl.load.isolated;

import io.berth.impl.call.link.ArrayCopies;
import io.berth.impl.call.link.CallPlan;
import io.berth.impl.call.link.Layout;
import io.berth.impl.call.link.Linker;
import io.berth.impl.call.link.Memory;
import io.berth.impl.call.link.Scalar;
import io.berth.impl.call.link.Signature;
import io.berth.impl.support.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls into a host. Arrays go through shared memory, in and out again. */
final class RemoteLinker implements Linker, Linker.Downcalls {
    private static final MethodHandle INVOKE =
            Handles.ownStatic(MethodHandles.lookup(), "invoke", Object.class, Downcall.class, Object[].class);

    private final HostProcess process;
    private final RemoteMemory memory;
    private final RemoteCallbacks callbacks;

    RemoteLinker(HostProcess process, RemoteMemory memory, RemoteCallbacks callbacks) {
        this.process = process;
        this.memory = memory;
        this.callbacks = callbacks;
    }

    @Override
    public Downcalls openDowncalls() {
        return this;
    }

    @Override
    public Upcall upcall(Signature signature, Function<Object[], @Nullable Object> target) {
        return callbacks.add(signature, target);
    }

    @Override
    public Memory memory() {
        return memory;
    }

    @Override
    public MethodHandle link(long address, Signature signature) {
        MethodType type = signature.carriers();
        type = signature.variadic() ? type.appendParameterTypes(Object[].class) : type;
        type = signature.errno() ? type.appendParameterTypes(int[].class) : type;
        return INVOKE.bindTo(new Downcall(address, signature))
                .asCollector(Object[].class, type.parameterCount())
                .asType(type);
    }

    /** A handle holds nothing in the host. */
    @Override
    public void close() {}

    static @Nullable Object invoke(Downcall call, Object[] arguments) {
        return call.arrays.length == 0 ? call.invoke(arguments) : call.invokeWithArrays(arguments);
    }

    /** One function in the host. */
    final class Downcall {
        private final long function;
        private final Signature signature;
        private final List<Layout> fixed;
        private final CallPlan plan;
        private final int[] arrays;

        Downcall(long function, Signature signature) {
            this.function = function;
            this.signature = signature;
            List<Layout> parameters = signature.parameters();
            fixed = parameters.stream()
                    .map(each -> each instanceof Layout.Contents ? Scalar.POINTER : each)
                    .toList();
            plan = new CallPlan(signature.result(), fixed);
            arrays = IntStream.range(0, parameters.size())
                    .filter(i -> parameters.get(i) instanceof Layout.Contents)
                    .toArray();
        }

        private @Nullable Object invokeWithArrays(Object[] arguments) {
            Object[] lowered = arguments.clone();
            try {
                for (int i : arrays) {
                    lowered[i] = ArrayCopies.lend(memory, arguments[i]);
                }
                Object result = invoke(lowered);
                for (int i : arrays) {
                    ArrayCopies.writeBack(memory, (Long) lowered[i], arguments[i]);
                }
                return result;
            } finally {
                for (int i : arrays) {
                    if (lowered[i] instanceof Long copy && copy != 0) {
                        memory.free(copy);
                    }
                }
            }
        }

        private @Nullable Object invoke(Object[] arguments) {
            int[] errno = signature.errno() ? (int[]) arguments[arguments.length - 1] : null;
            if (!signature.variadic()) {
                return invoke(plan, arguments, errno);
            }
            Object[] rest = (Object[]) arguments[fixed.size()];
            Object[] all = Arrays.copyOf(arguments, fixed.size() + rest.length);
            System.arraycopy(rest, 0, all, fixed.size(), rest.length);
            Stream<Layout> more = Stream.of(rest).map(value -> value instanceof Double ? Scalar.DOUBLE : Scalar.INT64);
            return invoke(
                    new CallPlan(
                            signature.result(),
                            Stream.concat(fixed.stream(), more).toList()),
                    all,
                    errno);
        }

        private @Nullable Object invoke(CallPlan used, Object[] arguments, int @Nullable [] errno) {
            long scratch = used.scratchBytes() == 0 ? 0 : memory.allocateOrThrow(used.scratchBytes());
            try {
                long[] words = used.lower(arguments, memory, scratch);
                int error = process.call(function, words);
                if (errno != null) {
                    errno[0] = error;
                }
                return used.lift(words, memory, scratch);
            } finally {
                if (scratch != 0) {
                    memory.free(scratch);
                }
            }
        }
    }
}
