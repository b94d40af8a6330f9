/** What a client bundle declares and carries, and which builds of a library suit it. */
@NullMarked
package io.berth.clients.bundle;

import org.jspecify.annotations.NullMarked;
