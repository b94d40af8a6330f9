package io.berth.impl.serve;

import io.berth.impl.support.Route;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Leads one client's bound calls or op calls to the active generation. The first call to find a gate closed moves it on. */
final class ActiveRoute<T> implements Route<T> {

    private final Client client;
    private final Function<ClientUse, T> link;
    private volatile @Nullable T latest;

    /** Takes the way to make what calls need of a generation. That runs inside the client's use of it. */
    ActiveRoute(Client client, Function<ClientUse, T> link) {

        this.client = client;
        this.link = link;
    }

    @Override
    public T current() {
        T known = latest;
        return known != null ? known : next();
    }

    @Override
    public T next() {
        return client.backend().inActive(client, this::moveTo);
    }

    /** The caller is inside the use. */
    T moveTo(ClientUse entered) {
        T linked = link.apply(entered);
        latest = linked;
        return linked;
    }
}
