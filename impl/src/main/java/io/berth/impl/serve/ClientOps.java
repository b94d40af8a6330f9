package io.berth.impl.serve;

import io.berth.api.op.Device;
import io.berth.api.op.Op;
import io.berth.api.op.Tensor;
import io.berth.impl.call.op.ConfiguredOp;
import io.berth.impl.call.op.OpTarget;
import io.berth.impl.call.op.Usage;
import io.berth.impl.support.Route;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A client's ops, which all take one route to the active generation. */
final class ClientOps {

    private final Client client;
    private final Map<List<String>, Requirement.Uses> used = new ConcurrentHashMap<>();
    private final Route<OpTarget> route;

    ClientOps(Client client) {

        this.client = client;
        route = new ActiveRoute<>(client, use -> GenerationOps.of(use, use, client, null, "an op"));
    }

    Op op(String name, @Nullable String signature) {
        List<String> key = signature == null ? List.of(name) : List.of(name, signature);
        Requirement.Uses fresh = new Requirement.Uses(client, new Usage(name, signature));
        Requirement.Uses requirement = used.getOrDefault(key, fresh);
        Backend backend = client.backend();
        ClientUse use = backend.enter(client, requirement);
        boolean first = false;
        try {
            GenerationOps target = GenerationOps.of(use, use, client, null, name);
            Op op = ConfiguredOp.of(route, requirement.usage(), target.engine());
            // One that loses a race stays required too, since this op adds to its usage.
            first = requirement.equals(fresh);
            used.putIfAbsent(key, requirement);
            client.standing().add(requirement);
            return op;
        } finally {
            use.gate().exit();
            if (!first) {
                backend.release(requirement);
            }
        }
    }

    Tensor toDevice(Tensor tensor, Device device) {
        return client.backend().inActive(client, use -> {
            GenerationOps target = GenerationOps.of(use, use, client, null, "toDevice");
            return target.engine().toDevice(tensor, device, target);
        });
    }
}
