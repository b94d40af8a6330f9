package io.berth.api.adapter;

import org.jspecify.annotations.Nullable;

/**
 * The kind of library that an adapter has recognised in a file.
 *
 * @param host for a plug-in, its parent: the backend that it extends, unless its declaration names another with the key
 *     {@code host}. A plug-in waits for its parent, links to the libraries of the parent's generation, runs in its
 *     process and follows its swaps.
 * @param once whether a process can take it only once, and never unloads it. That means one backend of this ABI, or one
 *     plug-in for each op name. The same content is not loaded again but opened again, with the same
 *     {@linkplain LoadedLibrary#path path}; other content needs a new process.
 */
public record Role(@Nullable String host, boolean once) {
    /** A backend of its own that can be swapped. */
    public static final Role BACKEND = new Role(null, false);
}
