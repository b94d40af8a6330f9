package io.berth.impl.serve;

import java.util.Optional;

/** What a client can learn of its backend's future. No method is called with a lock held, and each wait has a limit. */
public interface Outlook {
    /** For a backend that nothing upgrades by itself, and that never comes back. */
    Outlook NONE = new Outlook() {};

    /** Waits for an upgrade that a bundle has brought. This costs nothing while there is none. */
    default void awaitRelease() {}

    /** Waits for any upgrade that is there to be found. */
    default void awaitUpgrade() {}

    /** Returns the same consumer's client of the backend that has taken the place of a withdrawn one. */
    default Optional<Client> successor() {
        return Optional.empty();
    }
}
