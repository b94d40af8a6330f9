package io.berth.impl.declare;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A declaration where it stands.
 *
 * @param origin names the file, bundle or configuration, and stays the same while that is edited or updated
 * @param declaration the last valid one, if there has been one
 * @param problem what is wrong with it now
 * @param homes its own prefixes, searched first
 * @param dropIn the one candidate of a drop-in
 */
public record Declared(
        String name,
        String origin,
        @Nullable Declaration declaration,
        @Nullable String problem,
        List<Path> homes,
        @Nullable Path dropIn) {

    public Declared withHomes(List<Path> others) {
        return new Declared(name, origin, declaration, problem, others, dropIn);
    }
}
