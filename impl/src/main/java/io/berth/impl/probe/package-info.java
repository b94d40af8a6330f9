/** Tries a private copy in a child process. */
@NullMarked
package io.berth.impl.probe;

import org.jspecify.annotations.NullMarked;
