package io.berth.impl.call.link;

/**
 * Another linker's upcall behind a thunk of the JNI stub, which attaches the library's threads for it. FFM ends the JVM if it
 * cannot attach one, and hangs the JVM's exit if a destructor joins one that it has attached.
 */
final class GuardedUpcall implements Linker.Upcall {
    @SuppressWarnings("UnusedVariable") // Its function is valid while it is reachable.
    private final Linker.Upcall inner;

    private final long address;

    GuardedUpcall(Signature signature, Linker.Upcall inner) {
        this.inner = inner;
        address = JniStub.thunkFor(this, inner.address(), new CallPlan(signature).words() - CallPlan.REGISTERS);
    }

    @Override
    public long address() {
        return address;
    }

    @Override
    public void end() {
        JniStub.endThunk(address);
    }
}
