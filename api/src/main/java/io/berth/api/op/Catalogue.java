package io.berth.api.op;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A generation's description of its ops and devices.
 *
 * @param name the name that it gives itself
 * @param abi its adapter's, such as {@code berth}; empty for a library that no adapter knows, which has no ops
 * @param version empty if it is not known
 * @param score how well it suits this machine, which is its service's ranking
 * @param devices the best first
 * @param ops in the order of their names
 */
public record Catalogue(String name, String abi, String version, int score, List<Device> devices, List<OpSpec> ops) {
    /** Copies the lists, sorts the ops, and refuses two of one name. */
    public Catalogue {
        devices = List.copyOf(devices);
        ops = ops.stream().sorted(Comparator.comparing(OpSpec::name)).toList();
        for (int i = 1; i < ops.size(); i++) {
            if (ops.get(i).name().equals(ops.get(i - 1).name())) {
                throw new IllegalArgumentException(
                        "two ops are named " + ops.get(i).name());
            }
        }
    }

    /** Returns the op of a name. */
    public Optional<OpSpec> op(String op) {
        OpSpec key = new OpSpec(op, "", List.of(), List.of(), List.of(), null, null);
        int index = Collections.binarySearch(ops, key, Comparator.comparing(OpSpec::name));
        return index < 0 ? Optional.empty() : Optional.of(ops.get(index));
    }
}
