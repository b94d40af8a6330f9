package io.berth.api.dto;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.dto.DTO;

/**
 * One declaration that has a version.
 *
 * @since 1.2
 */
public class VersionDTO extends DTO {
    /** The version that it declares. */
    public String version = "";

    /** Where it is declared. */
    public String declaration = "";

    /** The id of the bundle that declares it, or 0 if none does. */
    public long bundle;

    /** The version of that bundle, or null. */
    public @Nullable String bundleVersion;

    /** What it serves: the name alone, and {@code name@range} for each range that consumers get from it. */
    public List<String> serves = new ArrayList<>();

    /** In one line, why it is invalid or its library has failed; otherwise null. */
    public @Nullable String failure;
}
