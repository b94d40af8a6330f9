/** Makes the private copy of a candidate, renamed so that it shares nothing with another generation. */
@NullMarked
package io.berth.impl.stage;

import org.jspecify.annotations.NullMarked;
