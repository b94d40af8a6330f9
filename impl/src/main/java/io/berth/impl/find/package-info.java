/** Which files could serve each backend, and whether they have changed. */
@NullMarked
package io.berth.impl.find;

import org.jspecify.annotations.NullMarked;
