/** What the implementation bundle needs in order to own its JNA. */
@NullMarked
package io.berth.withjna;

import org.jspecify.annotations.NullMarked;
