/** Ties a class loader to a generation, and lets go when nothing can reach that any more. */
@NullMarked
package io.berth.clients.attach;

import org.jspecify.annotations.NullMarked;
