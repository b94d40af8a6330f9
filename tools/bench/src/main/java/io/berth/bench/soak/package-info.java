/** The long run of changes under load. */
@NullMarked
package io.berth.bench.soak;

import org.jspecify.annotations.NullMarked;
