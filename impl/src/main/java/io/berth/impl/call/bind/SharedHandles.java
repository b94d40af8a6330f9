package io.berth.impl.call.bind;

import io.berth.impl.call.link.Linker;
import java.lang.invoke.MethodHandle;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * For each method of a contract, the handle that serves every generation on one linker. Each is made at its method's first
 * call: that takes milliseconds, and a program calls few of a large API's functions.
 */
final class SharedHandles extends AbstractList<MethodHandle> {
    private final List<BoundMethod> methods;
    private final Linker linker;
    private final AtomicReferenceArray<@Nullable MethodHandle> made;

    SharedHandles(List<BoundMethod> methods, Linker linker) {
        this.methods = methods;
        this.linker = linker;
        made = new AtomicReferenceArray<>(methods.size());
    }

    boolean has(int method) {
        return Invokers.canShare(methods.get(method), linker);
    }

    boolean areFor(Linker other) {
        return linker.equals(other);
    }

    /** A binding knows the handle by its identity, so threads that race here get the same. */
    @Override
    public MethodHandle get(int method) {
        if (made.get(method) == null) {
            made.compareAndSet(method, null, Invokers.shared(methods.get(method), linker));
        }
        return Objects.requireNonNull(made.get(method));
    }

    @Override
    public int size() {
        return methods.size();
    }
}
