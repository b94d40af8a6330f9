package io.berth.impl.stage;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What decides the names in a copy.
 *
 * @param family set if a process can load only one of its kind. All such copies have the same names, so a plug-in that was
 *     staged for one links to whichever is loaded.
 * @param ofHost the names that a plug-in's host has given its libraries
 */
record Naming(@Nullable String family, Map<String, String> ofHost) {
    static Naming of(@Nullable String family, @Nullable Staged host) {
        return new Naming(family, host == null ? Map.of() : host.layout().newNames());
    }
}
