/** What each kind of backend does on the way from a file to a generation. */
@NullMarked
package io.berth.impl.kind;

import org.jspecify.annotations.NullMarked;
