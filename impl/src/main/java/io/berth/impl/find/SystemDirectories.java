package io.berth.impl.find;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Where the system's loader looks last. Installing a toolkit may add to that while Berth runs. */
public interface SystemDirectories {
    /** Returns them in order, as of the latest refresh. */
    List<Path> list();

    /** Returns the files that the list was read from, as they were then. */
    default Map<Path, Stamp> stamps() {
        return Map.of();
    }

    /** Reads those files again if they have changed. One thread calls this. */
    default void refresh() {}
}
