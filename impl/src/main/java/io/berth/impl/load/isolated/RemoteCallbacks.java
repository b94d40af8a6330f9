package io.berth.impl.load.isolated;

import io.berth.api.BackendException;
import io.berth.impl.call.link.CallPlan;
import io.berth.impl.call.link.Linker;
import io.berth.impl.call.link.Memory;
import io.berth.impl.call.link.Signature;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;

/**
 * The function pointers of one host that lead to Java. None is ever used for a second target, so one whose target has been
 * collected returns zero.
 */
final class RemoteCallbacks {
    private static final int THUNK_BYTES = 32;
    private static final int BLOCK_BYTES = 16 << 10;

    private record Callback(@Override long address, List<Integer> words, Linker.Target target)
            implements Linker.Upcall {}

    private final HostProcess process;
    private final Memory memory;
    private final Map<Long, WeakReference<Callback>> byAddress = new ConcurrentHashMap<>();
    private final Queue<Long> unused = new ConcurrentLinkedQueue<>();

    RemoteCallbacks(HostProcess process, Memory memory) {
        this.process = process;
        this.memory = memory;
    }

    Linker.Upcall add(Signature signature, Linker.Target target) {
        Long address = unused.poll();
        for (; address == null; address = unused.poll()) {
            addBlock();
        }
        Callback callback = new Callback(
                address,
                IntStream.of(new CallPlan(signature).wordsOfACallback()).boxed().toList(),
                target);
        byAddress.put(address, new WeakReference<>(callback));
        return callback;
    }

    private void addBlock() {
        byAddress.values().removeIf(callback -> callback.get() == null);
        long block = Service.NEW_THUNKS.call(process, BLOCK_BYTES);
        if (block == 0) {
            throw new BackendException(
                    "the process of an isolated backend cannot map executable memory for a callback");
        }
        for (int offset = 0; offset < BLOCK_BYTES; offset += THUNK_BYTES) {
            unused.add(block + offset);
        }
    }

    /** Leaves the result in the registers. */
    void run(long thunk, long[] registers, long stack) {
        WeakReference<Callback> known = byAddress.get(thunk);
        Callback callback = known == null ? null : known.get();
        long result = callback == null ? 0 : callback.target().run(argumentsOf(callback.words(), registers, stack));
        Arrays.fill(registers, 0);
        CallPlan.putCallbackResult(result, registers);
    }

    private long[] argumentsOf(List<Integer> places, long[] registers, long stack) {
        int onStack =
                (int) places.stream().filter(word -> word >= CallPlan.REGISTERS).count();
        long[] words = Arrays.copyOf(registers, CallPlan.REGISTERS + onStack);
        if (onStack > 0) {
            memory.read(stack, onStack * Long.BYTES).asLongBuffer().get(words, CallPlan.REGISTERS, onStack);
        }
        return places.stream().mapToLong(word -> words[word]).toArray();
    }
}
