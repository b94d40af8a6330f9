/** Berth's Felix Health Check. */
@NullMarked
package io.berth.health;

import org.jspecify.annotations.NullMarked;
