package io.berth.api.dto;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.osgi.dto.DTO;

/** One private copy of a library. */
public class GenerationDTO extends DTO {
    /** The life of a generation, in order. */
    public enum State {
        /** It takes new calls and leases. */
        ACTIVE,
        /** It waits for running calls and open leases. */
        DRAINING,
        /** Nothing calls it any more. */
        RETIRED
    }

    /** Its number. */
    public long number;

    /** Where it is in its life. */
    public State state = State.ACTIVE;

    /** The file that it was copied from. */
    public String library = "";

    /** The SHA-256 of that file, in hexadecimal. */
    public String sha256 = "";

    /** Whether the process maps it now. */
    public boolean mapped;

    /** Why it is retired and still mapped, or null. */
    public @Nullable String keptBecause;

    /** The id of the process that runs it if it is isolated and that process lives, or 0. */
    public long process;

    /** The number of open leases, by bundle. */
    public Map<String, Integer> leases = new TreeMap<>();
}
