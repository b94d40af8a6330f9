package io.berth.impl.call.op;

import io.berth.api.BackendException;
import io.berth.api.OpException;
import io.berth.api.adapter.Invocation;
import io.berth.api.adapter.Kernel;
import io.berth.api.adapter.Operand;
import io.berth.api.adapter.Resident;
import io.berth.api.op.DataType;
import io.berth.api.op.Tensor;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The state of one running call. An engine keeps a few and uses them again, so that a call allocates nothing. A reference
 * that seldom changes is stored only when it does, since each store into an old object costs a fence under G1.
 */
@SuppressWarnings("ReferenceEquality")
final class Call implements Invocation {
    private static final int MIN_SCRATCH_BYTES = 4096;

    private static final int USUAL_INPUTS = 4;

    private final Engine engine;

    private final List<Tensor> outputs = new ArrayList<>();
    private final AtomicBoolean busy = new AtomicBoolean(true);
    private boolean kept;

    private @Nullable GuardedTensor[] inputs = new GuardedTensor[USUAL_INPUTS];
    private int inputCount;
    private String op = "";
    private @Nullable OpTarget generation;
    private @Nullable GuardedTensor target;
    private boolean targetFilled;
    private @Nullable Kernel running;
    private @Nullable Kernel scratchUser;
    private boolean repeat;
    private @Nullable ByteBuffer scratch;
    private long scratchAddress;

    Call(Engine engine) {
        this.engine = engine;
    }

    boolean claim() {
        return busy.compareAndSet(false, true);
    }

    /** Has it keep its scratch memory for the next call. */
    void keep() {
        kept = true;
    }

    void begin(String name, OpTarget entered) {
        if (op != name) {
            op = name;
        }
        generation = entered;
    }

    /** Holds an input open until the end, or returns what is wrong with it. */
    @Nullable
    String add(@Nullable Tensor input) {
        String flaw = engine.enter(input);
        if (flaw == null) {
            if (inputCount == inputs.length) {
                inputs = Arrays.copyOf(inputs, 2 * inputCount);
            }
            inputs[inputCount++] = (GuardedTensor) input;
        }
        return flaw;
    }

    /** As {@link #add}, after the inputs. */
    @Nullable
    String aim(@Nullable Tensor output) {
        String flaw = isInput(output) ? "is also an input" : engine.enter(output);
        if (flaw == null) {
            target = (GuardedTensor) output;
        }
        return flaw;
    }

    private boolean isInput(@Nullable Tensor tensor) {
        for (int i = 0; i < inputCount; i++) {
            if (inputs[i] == tensor) {
                return true;
            }
        }
        return false;
    }

    void run(CheckedCall checked) {
        Kernel kernel = checked.kernel();
        if (running != kernel) {
            running = kernel;
        }
        kernel.run(this);
        if (target == null) {
            for (int i = 0; i < outputs.size(); i++) {
                requireIntact(outputs.get(i), checked, i);
            }
            return;
        }
        requireIntact(target, checked, 0);
        if (!targetFilled) {
            throw new OpException(op, OpException.FAILED, "gave no output");
        }
    }

    private void requireIntact(Tensor output, CheckedCall checked, int index) {
        if (output instanceof CpuTensor onCpu && onCpu.mendGuard()) {
            throw new OpException(
                    op, OpException.FAILED, "wrote past the end of output " + checked.nameOfOutput(index));
        }
    }

    /** Returns the outputs, which the end of the call closes unless they have been handed over. */
    List<Tensor> outputs() {
        return outputs;
    }

    void handOver() {
        outputs.clear();
    }

    void end() {
        if (!outputs.isEmpty()) {
            outputs.forEach(Tensor::close);
            outputs.clear();
        }
        for (int i = 0; i < inputCount; i++) {
            input(i).uses().exit();
            inputs[i] = null;
        }
        if (target != null) {
            target.uses().exit();
        }
        inputCount = 0;
        target = null;
        targetFilled = false;
        generation = null;
        if (!kept) {
            free();
        }
        busy.setRelease(false);
    }

    int inputCount() {
        return inputCount;
    }

    @Override
    public GuardedTensor input(int index) {
        return Objects.requireNonNull(inputs[Objects.checkIndex(index, inputCount)]);
    }

    @Override
    public @Nullable Operand target() {
        return target;
    }

    @Override
    public Operand addOutput(DataType type, long[] shape) {
        if (target == null) {
            try {
                CpuTensor output = engine.tensors().uninitialised(type, shape);
                outputs.add(output);
                return output;
            } catch (BackendException | IllegalArgumentException e) {
                throw new OpException(
                        op,
                        "OUT_OF_MEMORY",
                        "its output would be " + GuardedTensor.describe(type, shape) + ": " + e.getMessage());
            }
        }
        GuardedTensor filled = fill(type, shape);
        if (!filled.isHost()) {
            throw CallCheck.invalid(op, "the output is " + filled + ", and the result is in main memory");
        }
        return filled;
    }

    @Override
    public void addOutput(Resident resident) {
        if (target == null) {
            outputs.add(engine.adopt(resident, Objects.requireNonNull(generation)));
        } else if (resident.equals(target.resident())) {
            targetFilled = true;
        } else {
            try {
                resident.copyTo(addOutput(resident.type(), resident.shape()));
            } finally {
                resident.release();
            }
        }
    }

    private GuardedTensor fill(DataType type, long[] shape) {
        GuardedTensor output = Objects.requireNonNull(target);
        if (targetFilled) {
            throw CallCheck.invalid(op, "gives several tensors, so they cannot go into one: use invoke");
        }
        if (!output.is(type, shape)) {
            throw CallCheck.invalid(
                    op, "the output is " + output + ", and the result is " + GuardedTensor.describe(type, shape));
        }
        targetFilled = true;
        return output;
    }

    @Override
    public ByteBuffer scratch(int bytes) {
        if (scratch == null || scratch.capacity() < bytes) {
            free();
            int size = Math.max(bytes, MIN_SCRATCH_BYTES);
            scratchAddress = engine.scratch().allocate(size);
            scratch = engine.scratch().view(scratchAddress, size);
        }
        repeat = running == scratchUser;
        if (!repeat) {
            scratchUser = running;
        }
        return scratch.clear();
    }

    @Override
    public long scratchAddress() {
        return scratchAddress;
    }

    @Override
    public boolean isRepeat() {
        return repeat;
    }

    void free() {
        if (scratch != null) {
            engine.scratch().free(scratchAddress, scratch.capacity());
        }
        scratch = null;
        scratchUser = null;
    }
}
