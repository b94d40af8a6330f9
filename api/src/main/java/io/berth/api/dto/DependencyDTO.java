package io.berth.api.dto;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.dto.DTO;

/** A library in a dependency tree. It appears once, under the first library that needs it. */
public class DependencyDTO extends DTO {
    /** The name by which it is needed. */
    public String name = "";

    /** Where it was found, or null if it is missing. */
    public @Nullable String path;

    /** Whether the process's one copy is used, rather than a private one. */
    public boolean shared;

    /** What it needs in turn. */
    public List<DependencyDTO> dependencies = new ArrayList<>();
}
