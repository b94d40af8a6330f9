package io.berth.impl.osgi;

import io.berth.impl.reconcile.Releases;
import io.berth.impl.serve.Client;
import io.berth.impl.serve.Outlook;
import java.util.Optional;
import java.util.function.Supplier;

/** The future of a backend as one consumer sees it. */
record ConsumerOutlook(Releases releases, String name, Supplier<Optional<Client>> next) implements Outlook {
    @Override
    public void awaitRelease() {
        releases.awaitAnnounced(name);
    }

    @Override
    public void awaitUpgrade() {
        releases.awaitAny(name);
    }

    @Override
    public Optional<Client> successor() {
        return next.get();
    }
}
