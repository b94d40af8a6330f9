package io.berth.impl.serve;

import io.berth.api.op.Device;
import io.berth.api.op.Op;
import io.berth.api.op.Tensor;
import io.berth.impl.call.op.Access;
import io.berth.impl.call.op.ConfiguredOp;
import io.berth.impl.call.op.Usage;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A client's ops. They go to the active generation; the first call to find its gate closed moves them all on. */
final class FollowingOps implements Access {
    private final Backend backend;
    private final Client client;
    private final Map<List<String>, Requirement.Uses> used = new ConcurrentHashMap<>();
    private volatile @Nullable Stay latest;

    FollowingOps(Backend backend, Client client) {
        this.backend = backend;
        this.client = client;
    }

    Op op(String name, @Nullable String signature) {
        List<String> key = signature == null ? List.of(name) : List.of(name, signature);
        Requirement.Uses fresh = new Requirement.Uses(client, new Usage(name, signature));
        Requirement.Uses requirement = used.getOrDefault(key, fresh);
        ClientUse tenancy = backend.enter(client, requirement);
        boolean first = false;
        try {
            OpStay stay = OpStay.of(tenancy, tenancy, client, null, name);
            Op op = ConfiguredOp.of(this, requirement.usage(), stay.engine());
            // One that loses a race stays required too, since this op adds to its usage.
            first = requirement.equals(fresh);
            used.putIfAbsent(key, requirement);
            return op;
        } finally {
            tenancy.gate().exit();
            if (!first) {
                backend.release(requirement);
            }
        }
    }

    Tensor toDevice(Tensor tensor, Device device) {
        ClientUse tenancy = backend.enter(client, null);
        try {
            OpStay stay = OpStay.of(tenancy, tenancy, client, null, "toDevice");
            return stay.engine().toDevice(tensor, device, stay);
        } finally {
            tenancy.gate().exit();
        }
    }

    @Override
    public Stay current() {
        Stay stay = latest;
        return stay != null ? stay : next();
    }

    @Override
    public Stay next() {
        ClientUse tenancy = backend.enter(client, null);
        try {
            Stay stay = OpStay.of(tenancy, tenancy, client, null, "an op");
            latest = stay;
            return stay;
        } finally {
            tenancy.gate().exit();
        }
    }
}
