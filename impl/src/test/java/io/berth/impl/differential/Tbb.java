package io.berth.impl.differential;

import io.berth.api.Lease;
import io.berth.api.bind.Symbol;
import java.util.List;

/** The topology, from a sibling that it opens by its own path. Without that sibling, the one node has the index -1. */
final class Tbb implements Questions {
    interface C {
        String TBB_runtime_version();

        @Symbol("_ZN3tbb6detail2r115numa_node_countEv")
        int nodeCount();

        @Symbol("_ZN3tbb6detail2r117fill_numa_indicesEPi")
        void nodes(int[] indices);

        @Symbol("_ZN3tbb6detail2r124numa_default_concurrencyEi")
        int concurrency(int node);
    }

    @Override
    public List<?> ask(Lease lease) {
        C c = lease.bind(C.class);
        int[] nodes = new int[c.nodeCount()];
        c.nodes(nodes);
        return List.of(c.TBB_runtime_version(), nodes[0], c.concurrency(nodes[0]));
    }
}
