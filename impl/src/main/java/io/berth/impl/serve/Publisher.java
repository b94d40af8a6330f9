package io.berth.impl.serve;

import java.util.Map;

/** Makes backends known to consumers. A {@link ServiceQueue} calls it, with no lock held. */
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
