package io.berth.impl.call.op;

import io.berth.impl.support.Lane;
import org.jspecify.annotations.Nullable;

/** The way from an op to the generation that its next call goes to. */
public interface Access {
    /** Returns the stay that the latest call used. */
    Stay current();

    /** Returns the stay to try after one has refused, or throws if there will be none. */
    Stay next();

    /** A way into one generation. It is made once and used by many calls. */
    interface Stay {
        /** Keeps the generation from retiring until the returned lane is left. Returns null if this way has closed. */
        @Nullable
        Lane tryEnter();

        Engine engine();

        /** Keeps the generation until the tensor has been closed, and then releases what it holds. Called from inside. */
        void keep(ResidentTensor tensor);
    }
}
