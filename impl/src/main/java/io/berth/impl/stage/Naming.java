package io.berth.impl.stage;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What decides the names in a copy.
 *
 * @param family set if a process can load only one of its kind. All such copies have the same names, so a plug-in that was
 *     staged for one links to whichever is loaded.
 * @param ofParent the names that a plug-in's parent has given its libraries
 */
record Naming(@Nullable String family, Map<String, String> ofParent) {
    static Naming of(@Nullable String family, @Nullable Staged parent) {
        return new Naming(family, parent == null ? Map.of() : parent.layout().newNames());
    }
}
