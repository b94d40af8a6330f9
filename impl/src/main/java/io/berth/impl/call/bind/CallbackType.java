package io.berth.impl.call.bind;

/** An object of a functional interface as a C function pointer. */
record CallbackType(
        CallbackShape shape, boolean retained, @Override Site site) implements AddressType {
    @Override
    public long addressOf(Frame frame, Object callback) {
        return retained ? frame.owner().retainedCallbacks().addressOf(shape, callback) : frame.connect(shape, callback);
    }

    @Override
    public boolean needsLease() {
        return retained || shape.needsLease();
    }
}
