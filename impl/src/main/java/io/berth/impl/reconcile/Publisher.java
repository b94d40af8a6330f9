package io.berth.impl.reconcile;

import io.berth.impl.serve.Backend;
import java.util.Map;

/** Makes backends known to consumers. It is called with no lock held, by one thread at a time for each name. */
@FunctionalInterface
public interface Publisher {
    Publication publish(Backend backend, Map<String, Object> properties);

    /** One published backend. */
    interface Publication {
        void update(Map<String, Object> properties);

        /** Returns when consumers have been told; their calls work until then. */
        void retract();
    }
}
