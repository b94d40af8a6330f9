package io.berth.impl.load.isolated;

import static java.lang.invoke.MethodHandles.insertArguments;

import io.berth.impl.call.link.CallPlan;
import io.berth.impl.call.link.Linker;
import io.berth.impl.call.link.Memory;
import io.berth.impl.call.link.Signature;
import io.berth.impl.call.link.VariadicList;
import io.berth.impl.support.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.LongBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Calls into a host. A handle holds nothing there. */
final class RemoteLinker implements Linker, Linker.Downcalls {
    private static final MethodHandle INVOKE =
            Handles.ownStatic(MethodHandles.lookup(), "invoke", long.class, Downcall.class, long[].class, int[].class);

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
    public Upcall upcall(Signature signature, Target target) {
        return callbacks.add(signature, target);
    }

    @Override
    public Memory memory() {
        return memory;
    }

    @Override
    public MethodHandle link(long address, Signature signature) {
        MethodHandle call = INVOKE.bindTo(new Downcall(this, address, signature, new CallPlan(signature)));
        int words = signature.handleType().parameterCount() - (signature.errno() ? 1 : 0);
        return (signature.errno() ? call : insertArguments(call, 1, new Object[1])).asCollector(0, long[].class, words);
    }

    /** One function in the host. */
    record Downcall(RemoteLinker linker, long function, Signature signature, CallPlan plan) {}

    static long invoke(Downcall call, long[] arguments, int @Nullable [] errno) {
        Signature signature = call.signature();
        CallPlan plan = call.plan();
        Memory memory = call.linker().memory;
        long[] words = new long[plan.words() + (signature.takesList() ? VariadicList.MAX_VALUES : 0)];
        LongBuffer row = LongBuffer.wrap(words);
        int next = 0;
        long resultAddress = signature.returnsStruct() ? arguments[next++] : 0;
        plan.putResultAddress(resultAddress, row, 0);
        for (int i = 0; i < signature.parameters().size(); i++) {
            plan.putArgument(i, arguments[next++], row, 0, memory);
        }
        if (signature.takesList()) {
            words = Arrays.copyOf(words, plan.putList(arguments[next], row, 0, memory));
        }
        int error = call.linker().process.call(call.function(), words);
        if (errno != null) {
            errno[0] = error;
        }
        return plan.result(resultAddress, LongBuffer.wrap(words), 0, memory);
    }
}
