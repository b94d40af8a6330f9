package io.berth.impl.serve;

import io.berth.impl.call.bind.CallGuard;
import io.berth.impl.call.bind.Contract;
import io.berth.impl.call.bind.Door;
import io.berth.impl.call.bind.Linkage;
import io.berth.impl.call.bind.Redelivery;
import org.jspecify.annotations.Nullable;

/** Lets a client's binding into the active generation. The first call to find its gate closed moves on to the next one. */
final class FollowingDoor implements Door {
    private record Way(ClientUse tenancy, Linkage linkage) {}

    private final Backend backend;
    private final Client client;
    private final Contract contract;
    private volatile Way latest;

    /** The caller is inside the tenancy. */
    FollowingDoor(Backend backend, Client client, Contract contract, ClientUse first) {
        this.backend = backend;
        this.client = client;
        this.contract = contract;
        latest = wayInto(first);
    }

    @Override
    public CallGuard apply(int method) {
        Way known = latest;
        Way way = known.tenancy().gate().isOpen() ? known : moveOn();
        return new CallGuard(way.tenancy().gate(), way.tenancy(), way.linkage(), method);
    }

    private Way moveOn() {
        ClientUse tenancy = backend.enter(client, null);
        try {
            Way way = wayInto(tenancy);
            latest = way;
            return way;
        } finally {
            tenancy.gate().exit();
        }
    }

    private Way wayInto(ClientUse entered) {
        return new Way(entered, Redelivery.of(entered.link(contract), entered, this::redeliver));
    }

    private @Nullable Object redeliver(int method, Redelivery.Call call) throws Throwable {
        ClientUse tenancy = backend.enter(client, null);
        try {
            return call.through(new CallGuard(tenancy.gate(), tenancy, tenancy.link(contract), method));
        } finally {
            tenancy.gate().exit();
        }
    }
}
