/** The private directory for copies and verdicts. */
@NullMarked
package io.berth.impl.cache;

import org.jspecify.annotations.NullMarked;
