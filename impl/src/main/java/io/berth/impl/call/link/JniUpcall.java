package io.berth.impl.call.link;

import io.berth.api.BackendException;

/** A thunk of the JNI stub. The stub takes it back after this has been collected. */
final class JniUpcall implements Linker.Upcall {
    private static final Memory MEMORY = JnaMemory.INSTANCE;

    private final Linker.Target target;
    private final int[] words;
    private final long address;

    JniUpcall(Signature signature, Linker.Target target) {
        this.target = target;
        words = new CallPlan(signature).wordsOfACallback();
        address = JniStub.thunkFor(this);
        if (address == 0) {
            throw new BackendException("cannot map executable memory for a callback");
        }
    }

    @Override
    public long address() {
        return address;
    }

    /** {@code thunks.c} calls this with the addresses of the saved registers and of the arguments on the stack. */
    long run(long registers, long stack) {
        long[] more = null;
        if (words.length > Linker.Target.USUAL_ARGUMENTS) {
            more = new long[words.length - Linker.Target.USUAL_ARGUMENTS];
            for (int i = 0; i < more.length; i++) {
                more[i] = argument(Linker.Target.USUAL_ARGUMENTS + i, registers, stack);
            }
        }
        return target.run(
                argument(0, registers, stack),
                argument(1, registers, stack),
                argument(2, registers, stack),
                argument(3, registers, stack),
                argument(4, registers, stack),
                argument(5, registers, stack),
                more);
    }

    private long argument(int index, long registers, long stack) {
        if (index >= words.length) {
            return 0;
        }
        long word = words[index];
        return MEMORY.wordAt(
                word < CallPlan.REGISTERS
                        ? registers + word * Long.BYTES
                        : stack + (word - CallPlan.REGISTERS) * Long.BYTES);
    }
}
