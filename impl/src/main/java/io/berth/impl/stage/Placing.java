package io.berth.impl.stage;

import org.jspecify.annotations.Nullable;

/**
 * How a private copy will lie in its process.
 *
 * @param alone whether it has that process to itself, and so keeps its own names
 * @param family set if a process can load only one of its kind. All such copies have the same names, so a plug-in that was
 *     staged for one links to whichever is loaded.
 * @param parent the copy that a plug-in links to
 */
public record Placing(
        boolean alone, @Nullable String family, @Nullable Staged parent) {}
