package io.berth.impl.serve;

import io.berth.api.BackendCrashedException;
import io.berth.api.OpException;
import io.berth.impl.call.bind.Owner;
import io.berth.impl.call.op.Access;
import io.berth.impl.call.op.Engine;
import io.berth.impl.call.op.ResidentTensor;
import io.berth.impl.support.Lane;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The way of op calls into one generation.
 *
 * @param owner whose gate calls pass: the tenancy itself, or a lease on it
 * @param handles where handles are noted that end with that lease
 */
record OpStay(
        ClientUse tenancy,
        Owner owner,
        @Override Engine engine,
        Client client,
        @Nullable Set<ResidentTensor> handles) implements Access.Stay {

    /** The caller is inside the tenancy. */
    static OpStay of(ClientUse tenancy, Owner owner, Client client, @Nullable Set<ResidentTensor> handles, String op) {
        Engine engine = tenancy.generation().code().engine();
        if (engine == null) {
            throw new OpException(
                    op,
                    OpException.NOT_FOUND,
                    tenancy.realm()
                            + " has no ops, since no adapter knows its library; bind its functions, or start its adapter's bundle");
        }
        return new OpStay(tenancy, owner, engine, client, handles);
    }

    @Override
    public @Nullable Lane tryEnter() {
        return owner.tryEnter();
    }

    @Override
    public void keep(ResidentTensor tensor) {
        tenancy.gate().retain();
        List<Set<ResidentTensor>> keepers = handles != null && tensor.isHandle()
                ? List.of(tenancy.residents(), handles)
                : List.of(tenancy.residents());
        keepers.forEach(keeper -> keeper.add(tensor));
        tensor.uses().whenDrained(() -> {
            keepers.forEach(keeper -> keeper.remove(tensor));
            release(tensor);
        });
        if (client.hasEnded()) {
            // The client's end may have missed it.
            tensor.close();
        }
    }

    private void release(ResidentTensor tensor) {
        try {
            tensor.resident().release();
        } catch (BackendCrashedException gone) {
            // It went with its process.
        } catch (RuntimeException e) {
            client.log().warn(client.name() + ": releasing " + tensor + " threw " + e, e);
        } finally {
            tenancy.gate().exit();
        }
    }
}
