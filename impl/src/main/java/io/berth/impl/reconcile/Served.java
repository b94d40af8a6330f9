package io.berth.impl.reconcile;

import io.berth.impl.load.NativeCode;
import io.berth.impl.serve.Generation;

/** A generation with what it was made of. */
record Served(Build build, NativeCode code, Generation generation) {
    /** Tells whether it can take calls: a lazy one may have failed at its first use. */
    boolean works() {
        return code.failure() == null;
    }

    /** Tells whether what it still needs of the cache is there. */
    boolean hasItsFiles() {
        return !build.staged().isSurrounded() || build.staged().exists();
    }
}
