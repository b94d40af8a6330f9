/** Reads class files for their native methods, and rewrites their calls that load a library. */
@NullMarked
package io.berth.clients.weave;

import org.jspecify.annotations.NullMarked;
