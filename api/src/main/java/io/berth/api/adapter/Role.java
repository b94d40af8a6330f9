package io.berth.api.adapter;

import org.jspecify.annotations.Nullable;

/**
 * What an adapter takes a file for.
 *
 * @param host for a plug-in, the backend that it extends unless its declaration has the key {@code host}. A plug-in waits
 *     for its host, links to the libraries of the host's generation, runs in its process and follows its swaps.
 * @param once whether a process can take it only once, and never unloads it. That means one backend of this ABI, or one
 *     plug-in for each op name. The same content is not loaded again but opened again, with the same
 *     {@linkplain LoadedLibrary#path path}; other content waits for a restart or {@code isolation=process}.
 */
public record Role(@Nullable String host, boolean once) {
    /** A backend of its own that can be swapped. */
    public static final Role BACKEND = new Role(null, false);
}
